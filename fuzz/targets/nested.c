/* Input: a file, whose objects are found, nested ones too, and judged as applies at full depth. */
#include <occonfig/manifest.h>
#include <occonfig/validate.h>

#include "fuzz.h"

static void judge(const occonfig_manifest *manifest, const occonfig_object *old)
{
    static const occonfig_schema *schema;
    const occonfig_verdict *verdict;
    occonfig_validate_options options = {
        .size = sizeof options,
        .old = manifest->nested ? NULL : old,
        .item = manifest->item,
        .request = manifest->nested ? OCCONFIG_REQUEST_NESTED : OCCONFIG_REQUEST_APPLY,
        .depth = OCCONFIG_DEPTH_OPERATOR,
        .allow_templates = true,
    };

    if (!schema)
        CHECK_OK(occonfig_schema_builtin(&schema, NULL, &fuzz_error));
    if (!fuzz_succeeds(
            occonfig_validate(&verdict, schema, manifest->object, &options, &fuzz_error)))
        return;
    CHECK(verdict->valid == (verdict->causes->len == 0));
    for (size_t i = 0; i < verdict->causes->len; i++)
        CHECK(verdict->causes->items[i]->refused && *verdict->causes->items[i]->message);
    occonfig_verdict_free(verdict);
}

void fuzz_target(fuzz_text input)
{
    occonfig_manifest_options options = {.size = sizeof options, .nested = true};
    const occonfig_manifests *manifests;

    if (!fuzz_succeeds(
            occonfig_manifests_parse(&manifests, input.bytes, input.len, &options, &fuzz_error)))
        return;
    for (size_t i = 0; i < manifests->len && i < 8; i++) {
        CHECK(!occonfig_object_is_list(manifests->items[i]->object));
        judge(manifests->items[i], i ? manifests->items[i - 1]->object : NULL);
    }
    occonfig_manifests_free(manifests);
}
