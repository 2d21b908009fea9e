/* Uses the reading macros, which compiling their header alone does not expand. */
#include <occonfig/v1/cluster_version.h>

size_t count_verified(const occonfig_v1_cluster_version *version);

size_t count_verified(const occonfig_v1_cluster_version *version)
{
    size_t count = OCCONFIG_GET(version, spec, desired_update, force).value;
    OCCONFIG_EACH (entry, OCCONFIG_GET(OCCONFIG_GET(version, status), history))
        count += entry->verified.value;
    OCCONFIG_EACH (channel, OCCONFIG_GET(version, status, desired, channels))
        count += *channel == 's';
    return count + OCCONFIG_LEN(OCCONFIG_GET(version, metadata, labels));
}
