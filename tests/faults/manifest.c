/* Finding objects in files, and judging them as parts, as applies and against an archive. */
#include <occonfig/occonfig.h>

#include "base/file.h"
#include "cel/check.h"
#include "trial.h"

static const occonfig_schema *schema;
static const occonfig_object *change;
static occonfig_reader *archive;
static const char *directory;
static size_t file_count;

static void judge_nested(const occonfig_manifest *manifest)
{
    const occonfig_verdict *verdict;
    occonfig_validate_options options = {.size = sizeof options,
                                         .item = manifest->item,
                                         .request = OCCONFIG_REQUEST_NESTED,
                                         .warn_deeper = true,
                                         .allow_templates = true};
    STEP(occonfig_validate(&verdict, schema, manifest->object, &options, &test_error));
    SEE(verdict, occonfig_verdict_free);
}

static void search_directory(void)
{
    const occonfig_manifest_files *files;
    STEP(occonfig_schema_builtin(&schema, NULL, &test_error));
    STEP(occonfig_manifest_files_find(&files, directory, NULL, &test_error));
    ck_assert_uint_eq(files->paths->len, file_count);

    for (size_t n = 0; n < files->paths->len; n++) {
        occonfig_manifest_options options = {sizeof options, files->paths->items[n], .found = true,
                                             .nested = true};
        const occonfig_manifests *found;
        occ_buffer text = {0};
        ASSERT_OK(occ_file_read(&text, options.file, OCC_MAX_BYTES, &test_error));
        STEP(occonfig_manifests_parse(&found, text.data, text.len, &options, &test_error));
        for (size_t i = 0; i < found->warnings->len; i++)
            see_text(strdup(found->warnings->items[i]));
        for (size_t i = 0; i < found->len; i++)
            judge_nested(found->items[i]);
        occonfig_manifests_free(found);
        occ_buffer_free(&text);
    }
    occonfig_manifest_files_free(files);
    occonfig_schema_unref(schema);
}

TEST(nested_objects)
{
    directory = test_fixture("manifest");
    file_count = 5;
    trial_exhaust_new_chains(search_directory, "search_directory");
}

TEST(patch_files_and_templates)
{
    directory = test_fixture("overlay");
    file_count = 8;
    trial_exhaust_new_chains(search_directory, "search_directory");
}

TEST(nested_text_that_is_damaged_or_has_long_actions)
{
    test_write("a.yaml", "kind: ConfigurationPolicy\n"
                         "apiVersion: policy.open-cluster-management.io/v1\n"
                         "spec:\n  object-templates-raw: '[{apiVersion: config.openshift.io/v1'\n");
    test_write("b.yaml", "apiVersion: config.openshift.io/v1\nkind: Proxy\n"
                         "spec:\n  noProxy: {{ a\n    | b }}\n  {{ c\n  }}\n");
    directory = test_dir();
    file_count = 2;
    EXHAUST_NEW_CHAINS(search_directory);
}

static void judge_change(void)
{
    occonfig_schema_options variant = {sizeof variant};
    occonfig_validate_options options = {.size = sizeof options,
                                         .request = OCCONFIG_REQUEST_APPLY,
                                         .depth = OCCONFIG_DEPTH_OPERATOR};
    const occonfig_verdict *verdict;

    STEP(occonfig_schema_options_detect(&variant, archive, &test_error));
    ck_assert_str_eq(variant.release, "4.19");
    STEP(occonfig_schema_builtin(&schema, &variant, &test_error));
    STEP(occonfig_validate_against(&verdict, schema, change, archive, &options, &test_error));
    ck_assert(!verdict->valid);
    SEE(verdict, occonfig_verdict_free);
    occonfig_schema_unref(schema);
}

TEST(a_change_against_an_archive)
{
    change =
        test_parse("{apiVersion: config.openshift.io/v1, kind: ImageDigestMirrorSet,"
                   " metadata: {name: releases}, spec: {imageDigestMirrors: [{source: 'a:b'}]}}");
    ASSERT_OK(occonfig_archive_open(&archive, test_fixture("validate-cluster"), NULL, &test_error));
    trial_exhaust_new_chains(judge_change, "judge_change");
    occonfig_reader_close(archive);
}

static void check_types(void)
{
    static const char right[] = "dyn(claims.a).map(x, {'%d'.format([int('1')]): [x, x]})"
                                ".all(m, m.exists(k, k.matches('^a')))";
    static const char wrong[] = "[claims.a, 1]";
    static const char mixed[] =
        "!claims.?a.hasValue() ? [1][0] + 1 : claims.?b.optMap(x, {1: [x]})";
    occ_arena arena = {0};
    occ_cel_facts facts;

    STEP(occ_cel_check_claims(&facts, &arena, (occ_span){right, sizeof right - 1}, OCC_CEL_CLAIMS,
                              &test_error));
    ck_assert(facts.is_bool);
    STEP_FAILS(occ_cel_check_claims(&facts, &arena, (occ_span){wrong, sizeof wrong - 1},
                                    OCC_CEL_CLAIMS, &test_error),
               OCCONFIG_ESYNTAX);
    STEP_FAILS(occ_cel_check_claims(&facts, &arena, (occ_span){mixed, sizeof mixed - 1},
                                    OCC_CEL_CLAIMS, &test_error),
               OCCONFIG_ESYNTAX);
    occ_arena_free(&arena);
}

TEST(the_type_checker)
{
    EXHAUST(check_types);
}
