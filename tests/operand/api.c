#include <occonfig/fake.h>
#include <occonfig/operand.h>

#include "test.h"

static occonfig_fake *fake;
static occonfig_reader *reader;

static void release_cluster(void *unused)
{
    (void)unused;
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
}

static void release_plan(void *plan)
{
    occonfig_operand_plan_free(plan);
}

static void release_status(void *status)
{
    occonfig_operand_status_free(status);
}

static void release_error(void *error)
{
    occonfig_error_free(error);
}

static void open_cluster(void)
{
    ASSERT_OK(occonfig_fake_new(&fake, NULL, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
    test_defer(release_cluster, fake);
    test_write("1.0.0/a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: old}}");
    test_write("1.1.0/a.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: new}}");
}

static const occonfig_object *kiosk(const char *version)
{
    return test_parse(
        test_format("kind: Kiosk\nmetadata: {name: main}\nspec: {version: '%s'}", version));
}

static const occonfig_operand_plan *plan_to(const char *version)
{
    occonfig_operand_plan_options options = {sizeof options, .catalog = test_dir()};
    const occonfig_operand_plan *plan;

    ASSERT_OK(occonfig_operand_plan_new(&plan, reader, kiosk(version), &options, &test_error));
    return test_defer(release_plan, (void *)plan);
}

static const occonfig_operand_status *status_now(void)
{
    const occonfig_operand_status *status;

    ASSERT_OK(occonfig_operand_status_read(&status, reader, kiosk(""), &test_error));
    return test_defer(release_status, (void *)status);
}

TEST(results_are_structs_too)
{
    open_cluster();
    ASSERT_OK(occonfig_operand_apply(reader, plan_to("1.0"), NULL, &test_error));

    const occonfig_operand_plan *plan = plan_to("LATEST");
    const occonfig_operand_step *step = plan->steps->items[0];
    ck_assert_str_eq(plan->from, "1.0.0");
    ck_assert_str_eq(step->version, "1.1.0");
    ck_assert_str_eq(step->apply->items[0]->namespace_, "default");
    ck_assert_str_eq(step->delete_->items[0]->name, "old");
    ck_assert_uint_eq(step->keep->len, 0);

    ASSERT_OK(occonfig_operand_apply(reader, plan, NULL, &test_error));
    ck_assert_str_eq(status_now()->resources->items[0]->kind, "Secret");
    ck_assert_str_eq(status_now()->manifests->items[0]->url, step->manifests->items[0]->url);
}

TEST(a_failed_delete_stays_in_the_record)
{
    occonfig_inject_options fault = {sizeof fault, .verb = "delete"};

    open_cluster();
    ASSERT_OK(occonfig_operand_apply(reader, plan_to("1.0"), NULL, &test_error));
    ASSERT_OK(occonfig_fake_inject(fake, OCCONFIG_ESERVER, &fault, &test_error));
    ASSERT_FAILS(occonfig_operand_apply(reader, plan_to("1.1"), NULL, &test_error),
                 OCCONFIG_ESERVER, "installing 1.1.0");
    ck_assert_uint_eq(status_now()->resources->len, 2);
    ASSERT_OK(occonfig_operand_apply(reader, plan_to("1.1"), NULL, &test_error));
    ck_assert_uint_eq(status_now()->resources->len, 1);
}

static void cancel_once_applied(const occonfig_operand_progress *progress, void *data)
{
    if (progress->event == OCCONFIG_OPERAND_APPLIED)
        occonfig_reader_cancel(data);
}

TEST(a_canceled_run_is_unfinished)
{
    occonfig_reader *task;

    open_cluster();
    ASSERT_OK(occonfig_reader_derive(&task, reader, 0, &test_error));

    occonfig_operand_apply_options options = {sizeof options, .progress = cancel_once_applied,
                                              .data = task};
    ck_assert_int_eq(occonfig_operand_apply(task, plan_to("1.0"), &options, NULL),
                     OCCONFIG_ECANCELED);
    occonfig_reader_close(task);
    ck_assert_ptr_null(status_now()->version);
    ck_assert_str_eq(status_now()->pending, "1.0.0");
}

static occonfig_error *failure_of_plan(const occonfig_object *resource)
{
    occonfig_operand_plan_options options = {sizeof options, .catalog = test_dir()};
    const occonfig_operand_plan *plan;
    occonfig_error *error;

    ck_assert(occonfig_operand_plan_new(&plan, reader, resource, &options, &error));
    return test_defer(release_error, error);
}

static const struct {
    const char *file, *text;
    size_t line;
} faulty_files[] = {
    {"1.1.0/b.yaml", "# comment\n\n{apiVersion: v1, kind: Secret}", 3},
    {"1.1.0/b.yaml", "\n{apiVersion: v1, kind: Nix, metadata: {name: a}}", 2},
    {"1.1.0/SHA256SUMS", "\n\n\nnonsense", 4},
    {"1.1.0/SHA256SUMS", "", 0},
};

TEST_EACH(an_error_has_its_file_and_line, faulty_files)
{
    open_cluster();
    const char *path = test_write(faulty_files[_i].file, faulty_files[_i].text);
    const occonfig_error *error = failure_of_plan(kiosk("1.1"));

    ck_assert_pstr_eq(occonfig_error_file(error), path);
    ck_assert_uint_eq(occonfig_error_line(error), faulty_files[_i].line);
}

TEST(an_error_in_the_spec_has_its_field)
{
    open_cluster();
    const occonfig_error *error = failure_of_plan(
        test_parse("kind: Kiosk\nmetadata: {name: main}\nspec:\n  manifests:\n  - url: 7"));

    ck_assert_pstr_eq(occonfig_error_field(error), "spec.manifests[0].url");
    ck_assert_uint_eq(occonfig_error_line(error), 5);
}

TEST(a_refused_write_keeps_its_http_status)
{
    occonfig_inject_options fault = {sizeof fault, .verb = "create", .resource = "configmaps"};
    occonfig_error *error;

    open_cluster();
    ASSERT_OK(occonfig_fake_inject(fake, OCCONFIG_ESERVER, &fault, &test_error));
    ck_assert(occonfig_operand_apply(reader, plan_to("1.0"), NULL, &error));
    ck_assert_int_eq(occonfig_error_http_status(error), 500);
    occonfig_error_free(error);
}

TEST(misuse_is_refused)
{
    struct {
        occonfig_operand_apply_options known;
        bool newer;
    } options = {{sizeof options}, true};
    const occonfig_operand_status *status;

    open_cluster();
    const occonfig_operand_plan *plan = plan_to("1.0");
    ASSERT_FAILS(occonfig_operand_apply(reader, plan, &options.known, &test_error), OCCONFIG_EABI,
                 "newer");
    options.known = (occonfig_operand_apply_options){0};
    ASSERT_FAILS(occonfig_operand_apply(reader, plan, &options.known, &test_error),
                 OCCONFIG_EARGUMENT, "`size`");
    options.known = (occonfig_operand_apply_options){sizeof options.known, .timeout_ms = -1};
    ASSERT_FAILS(occonfig_operand_apply(reader, plan, &options.known, &test_error),
                 OCCONFIG_EARGUMENT, "negative");
    ASSERT_FAILS(occonfig_operand_plan_new(&plan, reader, NULL, NULL, &test_error),
                 OCCONFIG_EARGUMENT, "resource is NULL");
    ck_assert_ptr_null(plan);
    ASSERT_FAILS(occonfig_operand_status_read(&status, reader, kiosk(""), &test_error),
                 OCCONFIG_ENOTFOUND, "not installed");
}
