#include <occonfig/updates.h>

#include "objects.h"

TEST(offers_come_newest_first_and_once)
{
    const occonfig_object *version = config_object(
        "ClusterVersion",
        "status: {availableUpdates: [{version: 4.18.9}, {version: odd}, {version: 4.18.10}], "
        "conditionalUpdates: ["
        "{release: {version: 4.18.9, image: nine}, risks: [{name: Drip}],"
        " conditions: [{type: Recommended, status: 'True', reason: NotExposedToRisks}]},"
        "{release: {version: 4.19.0}, risks: [{name: Drip}, {name: Leak}],"
        " conditions: [{type: Recommended, status: 'False', reason: Leak}]},"
        "{release: {version: 4.18.11}}]}");
    const occonfig_updates *offers;

    ASSERT_OK(occonfig_updates_offered(&offers, version, &test_error));
    ASSERT_VALUE(occonfig_value_get(offers->raw, "available"), "[4.18.10, 4.18.9, odd]");
    ASSERT_VALUE(occonfig_value_get(offers->raw, "conditional"), "[4.19.0, 4.18.11, 4.18.9]");
    ck_assert_uint_eq(offers->updates->len, 5);

    const occonfig_update *const *updates = offers->updates->items;
    ck_assert_int_eq(updates[0]->risks->items[0]->exposure, OCCONFIG_EXPOSURE_UNKNOWN);
    ck_assert_int_eq(updates[0]->risks->items[1]->exposure, OCCONFIG_EXPOSURE_EXPOSED);
    ck_assert_str_eq(updates[1]->recommended, "Unknown");
    ck_assert_int_eq(updates[3]->risks->items[0]->exposure, OCCONFIG_EXPOSURE_CLEAR);
    ck_assert_str_eq(updates[3]->image, "nine");
    occonfig_updates_free(offers);
}

TEST(a_wrong_type_is_not_taken_for_no_offers)
{
    const occonfig_updates *offers;

    ASSERT_FAILS(
        occonfig_updates_offered(
            &offers, config_object("ClusterVersion", "status: {availableUpdates: 1}"), &test_error),
        OCCONFIG_ETYPE, "availableUpdates");
}
