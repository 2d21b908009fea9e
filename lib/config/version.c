#include "config/version.h"

/* Partial objects may lack either side, which does not count as a difference. */
static bool differs(occ_cursor a, occ_cursor b, const char *key)
{
    return occ_text(a, key) && occ_text(b, key) && !occ_text_is(a, key, occ_text(b, key));
}

occ_phase occ_phase_of(occ_cursor cluster_version)
{
    occ_cursor history = occ_at(cluster_version, "status.history"), newest = occ_item(history, 0);
    occ_cursor desired = occ_at(cluster_version, "status.desired");

    if (!occ_item_with(history, "state", "Completed").value)
        return OCC_INSTALLING;
    if (!occ_text_is(newest, "state", "Completed") || differs(newest, desired, "image") ||
        differs(newest, desired, "version"))
        return OCC_UPDATING;
    return OCC_SETTLED;
}

const char *occ_desired_version(occ_cursor cluster_version)
{
    occ_cursor newest = occ_item(occ_at(cluster_version, "status.history"), 0);

    return occ_text_or(cluster_version, "status.desired.version", occ_text(newest, "version"));
}

bool occ_has_unmanaged_override(occ_cursor cluster_version)
{
    OCC_EACH_AT (override, cluster_version, "spec.overrides") {
        if (occ_flag(override, "unmanaged"))
            return true;
    }
    return false;
}
