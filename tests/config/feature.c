#include <occonfig/feature.h>

#include "objects.h"

static const occonfig_features *gates_for(const char *version)
{
    const occonfig_features *gates;
    const occonfig_object *object = config_object(
        "FeatureGate",
        "status: {featureGates: [{version: 4.19.0, enabled: [{name: Zebra}, {name: Apple}]},"
        " {version: 4.18.2, enabled: [{name: Zebra}], disabled: [{name: Mango}, {name: Apple}]},"
        " {version: 4.18.2, enabled: [{name: Mango}]}]}");

    if (occonfig_feature_gates_of(&gates, object, version, NULL) == OCCONFIG_EABSENT)
        return NULL;
    ck_assert_ptr_nonnull(gates);
    return gates;
}

TEST(gates_are_those_of_the_first_entry_with_exactly_that_version)
{
    const occonfig_features *gates = gates_for("4.18.2");

    ASSERT_VALUE(gates->raw, "{version: 4.18.2, enabled: [Zebra], disabled: [Apple, Mango]}");
    ck_assert_int_eq(occonfig_features_get(gates, "Zebra"), OCCONFIG_FEATURE_ON);
    ck_assert_int_eq(occonfig_features_get(gates, "Mango"), OCCONFIG_FEATURE_OFF);
    ck_assert_int_eq(occonfig_features_get(gates, "zebra"), OCCONFIG_FEATURE_UNKNOWN);
    ck_assert_int_eq(occonfig_features_get(gates, NULL), OCCONFIG_FEATURE_UNKNOWN);
    ck_assert_int_eq(occonfig_features_get(NULL, "Zebra"), OCCONFIG_FEATURE_UNKNOWN);
    occonfig_features_free(gates);
    ck_assert_ptr_null(gates_for("4.18"));
}

TEST(gates_become_a_sorted_argument)
{
    const occonfig_features *gates = gates_for("4.18.2");
    const char *const names[] = {"Zebra", "Apple", "Quince"};
    char *text;

    ASSERT_OK(occonfig_features_format(&text, gates, NULL, &test_error));
    ck_assert_str_eq(text, "Apple=false,Mango=false,Zebra=true");
    occonfig_text_free(text);
    ASSERT_OK(occonfig_features_format(&text, gates, &(occonfig_strings){2, names}, &test_error));
    ck_assert_str_eq(text, "Apple=false,Zebra=true");
    occonfig_text_free(text);
    ASSERT_FAILS(occonfig_features_format(&text, gates, &(occonfig_strings){3, names}, &test_error),
                 OCCONFIG_EABSENT, "Quince");
    ck_assert_ptr_null(text);
    occonfig_features_free(gates);
}

TEST(a_known_capability_that_is_not_enabled_is_off)
{
    const occonfig_features *capabilities;
    const occonfig_object *version = config_object(
        "ClusterVersion", "status: {capabilities: {enabledCapabilities: [MachineAPI, Build],"
                          " knownCapabilities: [MachineAPI, Console, Build]}}");

    ASSERT_OK(occonfig_capabilities_of(&capabilities, version, &test_error));
    ck_assert_int_eq(occonfig_features_get(capabilities, "MachineAPI"), OCCONFIG_FEATURE_ON);
    ck_assert_int_eq(occonfig_features_get(capabilities, "Console"), OCCONFIG_FEATURE_OFF);
    ck_assert_int_eq(occonfig_features_get(capabilities, "Teleport"), OCCONFIG_FEATURE_UNKNOWN);
    occonfig_features_free(capabilities);
}
