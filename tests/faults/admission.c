/* OpenShift's checks, and the mirrors of an image. */
#include "admission/admission.h"

#include <occonfig/archive.h>
#include <occonfig/mirrors.h>

#include "base/text.h"
#include "trial.h"

static const occonfig_objects *objects;
static const occonfig_object *replaced;
static occ_operation operation;

static void free_objects(void *loaded)
{
    occonfig_objects_free(loaded);
}

static void load(const char *fixture)
{
    ASSERT_OK(occonfig_load_all(&objects, test_fixture(fixture), NULL, &test_error));
    test_defer(free_objects, (void *)objects);
}

/* Gives what was found as one text. */
static occonfig_code review(char **found, const occonfig_object *object)
{
    occ_review asked = {.object = occonfig_object_value(object),
                        .old = occonfig_object_value(replaced),
                        .operation = operation,
                        .state = objects,
                        .operators = true};
    occ_buffer list = {0}, text = {0};
    occ_arena arena = {0};
    occonfig_code code = occ_review_run(&list, &arena, &asked);

    for (size_t i = 0; i < list.len / sizeof(occ_objection); i++) {
        const occ_objection *one = (const occ_objection *)list.data + i;
        occ_buffer_printf(&text, "%s %s %s\n", one->field ? one->field : "",
                          one->message ? one->message : "", one->hint ? one->hint : "");
    }
    *found = code == OCCONFIG_OK ? occ_buffer_take(&text) : NULL;
    occ_buffer_free(&text);
    occ_buffer_free(&list);
    occ_arena_free(&arena);
    return *found ? OCCONFIG_OK : occ_fail_nomem(&test_error);
}

static void review_each(void)
{
    for (size_t i = 0; i < objects->len; i++) {
        char *found;
        STEP(review(&found, objects->items[i]));
        ck_assert(found && *found);
        see_text(found);
    }
}

TEST(reviews)
{
    load("admission/refused.yaml");
    EXHAUST(review_each);
    load("admission/more-refused.yaml");
    EXHAUST(review_each);
}

static const occonfig_object *changed;

static void review_change(void)
{
    char *found;

    STEP(review(&found, changed));
    see_text(found);
}

/* Each is judged beside the others, as a change of the one with its kind and name. */
TEST(changes_to_a_cluster)
{
    load("admission/changes.yaml");
    const occonfig_objects *changes = objects;

    load("admission/cluster.yaml");
    for (size_t i = 0; i < changes->len; i++) {
        char *found;

        changed = changes->items[i];
        replaced = NULL;
        for (size_t j = 0; j < objects->len; j++)
            if (occ_streq(occonfig_object_kind(objects->items[j]), occonfig_object_kind(changed)) &&
                occ_streq(occonfig_object_name(objects->items[j]), occonfig_object_name(changed)))
                replaced = objects->items[j];
        operation = replaced ? OCC_OPERATION_UPDATE : OCC_OPERATION_CREATE;
        ASSERT_OK(review(&found, changed));
        ck_assert_msg(found && *found, "change %zu is accepted", i);
        occonfig_text_free(found);
        EXHAUST_NEW_CHAINS(review_change);
    }
    operation = OCC_OPERATION_DELETE;
    EXHAUST(review_change);
    operation = OCC_OPERATION_CREATE;
    replaced = NULL;
}

TEST(more_objections_than_are_listed)
{
    char origins[3 * (OCC_MAX_OBJECTIONS + 1) + 1] = "";

    for (size_t i = 0; i <= OCC_MAX_OBJECTIONS; i++)
        memcpy(origins + 3 * i, "'',", sizeof "'',");
    changed =
        test_parse(test_format("{apiVersion: config.openshift.io/v1, kind: APIServer, metadata:"
                               " {name: cluster}, spec: {additionalCORSAllowedOrigins: [%s]}}",
                               origins));
    EXHAUST_NEW_CHAINS(review_change);
}

#define DIGEST "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static occonfig_reader *reader;

static void resolve(void)
{
    const occonfig_mirrors *mirrors;

    STEP(occonfig_mirrors_read(&mirrors, reader, "quay.example/shop/cart:2", &test_error));
    SEE(mirrors, occonfig_mirrors_free);
    STEP_FAILS(occonfig_mirrors_read(&mirrors, reader, "cart", &test_error), OCCONFIG_EARGUMENT);
    STEP(occonfig_mirrors_of(&mirrors, objects, "quay.example/shop/cart@sha256:" DIGEST,
                             &test_error));
    SEE(mirrors, occonfig_mirrors_free);
}

TEST(mirrors)
{
    load("admission/mirrors.yaml");
    ASSERT_OK(
        occonfig_archive_open(&reader, test_fixture("admission/mirrors.yaml"), NULL, &test_error));
    EXHAUST(resolve);
    occonfig_reader_close(reader);
}
