#include <stdlib.h>
#include <string.h>

#include <occonfig/operand.h>

#include "cluster/source.h"
#include "commands.h"

typedef struct job {
    const cli_args *args;
    const occonfig_object *resource;
    occonfig_reader *reader;
    occonfig_operand_apply_options options;
    const occonfig_operand_plan *plan;
    bool is_waiting; /* as of the last event */
} job;

static bool wants_data(const job *task)
{
    return cli_value(task->args, "output");
}

static cli_exit print_data(const job *task, const occonfig_value *raw)
{
    return cli_print_value(raw, cli_format(task->args, OCCONFIG_FORMAT_JSON));
}

static void print_resource(FILE *stream, const char *action, const occonfig_operand_resource *it,
                           const char *reason)
{
    cli_print(stream, "  %-8s %s %s%s%s%s%s\n", action, it->kind,
              it->namespace_ ? it->namespace_ : "", it->namespace_ ? "/" : "", it->name,
              reason ? ": " : "", reason ? reason : "");
}

static void print_step(FILE *stream, const occonfig_operand_plan *plan, size_t index)
{
    const occonfig_operand_step *step = plan->steps->items[index];

    cli_set_style(stream, CLI_BOLD);
    cli_print(stream, "Step %zu of %zu: %s%s", index + 1, plan->steps->len,
              *plan->to ? "" : "uninstall ", step->version);
    cli_set_style(stream, CLI_PLAIN);
    fputc('\n', stream);
    for (size_t i = 0; i < step->adopt->len; i++)
        print_resource(stream, "adopt", step->adopt->items[i],
                       "adopted resources are never deleted");
}

static void print_resources(const char *action, const occonfig_operand_resources *resources)
{
    for (size_t i = 0; i < resources->len; i++)
        print_resource(stdout, action, resources->items[i], NULL);
}

static cli_exit plan_install(job *task)
{
    occonfig_operand_plan_options options = {sizeof options,
                                             .catalog = cli_value(task->args, "catalog"),
                                             .ca_file = cli_value(task->args, "ca-file")};
    const char *from_environment = getenv("SSL_CERT_FILE");
    occonfig_error *error;

    if (!options.ca_file && from_environment && *from_environment)
        options.ca_file = from_environment;
    if (occonfig_operand_plan_new(&task->plan, task->reader, task->resource, &options, &error))
        return cli_fail(error);
    return CLI_YES;
}

static cli_exit plan_uninstall(job *task)
{
    occonfig_error *error;

    if (occonfig_operand_plan_uninstall(&task->plan, task->reader, task->resource, &error))
        return cli_fail(error);
    return CLI_YES;
}

static cli_exit show_plan(const job *task)
{
    const occonfig_operand_plan *plan = task->plan;

    if (wants_data(task))
        return print_data(task, plan->raw);

    cli_print(stdout, "From %s to %s\n", plan->from ? plan->from : "nothing",
              *plan->to ? plan->to : "nothing");
    for (size_t i = 0; i < plan->steps->len; i++) {
        print_step(stdout, plan, i);
        print_resources("apply", plan->steps->items[i]->apply);
        print_resources("delete", plan->steps->items[i]->delete_);
        print_resources("keep", plan->steps->items[i]->keep);
    }
    return CLI_YES;
}

static cli_exit run_plan(job *task)
{
    cli_exit status =
        cli_switch(task->args, "uninstall") ? plan_uninstall(task) : plan_install(task);
    return status == CLI_YES ? show_plan(task) : status;
}

static void show_progress(const occonfig_operand_progress *progress, void *data)
{
    static const char *const verbs[] = {[OCCONFIG_OPERAND_APPLIED] = "applied",
                                        [OCCONFIG_OPERAND_WAITING] = "waiting",
                                        [OCCONFIG_OPERAND_DELETED] = "deleted",
                                        [OCCONFIG_OPERAND_KEPT] = "kept"};
    job *task = data;

    task->is_waiting = progress->event == OCCONFIG_OPERAND_WAITING;
    if (progress->event == OCCONFIG_OPERAND_STEP_STARTED)
        print_step(stderr, task->plan, progress->step);
    else if (progress->resource && progress->event < sizeof verbs / sizeof verbs[0])
        print_resource(stderr, verbs[progress->event], progress->resource, progress->reason);
}

static cli_exit fail_to_apply(const job *task, occonfig_error *error)
{
    occonfig_code code = occonfig_error_code(error);
    cli_exit status = cli_fail(error);

    if (code == OCCONFIG_ETIMEOUT || code == OCCONFIG_ESERVER || code == OCCONFIG_ECONNECT)
        cli_print(stderr, "Run the command again to resume.\n");

    /* An operand that did not become ready, or that another run took over, is a definite no. */
    if ((code == OCCONFIG_ETIMEOUT && task->is_waiting) || code == OCCONFIG_ECONFLICT)
        return CLI_NO;
    return status;
}

static cli_exit carry_out(job *task)
{
    const occonfig_operand_plan *plan = task->plan;
    occonfig_error *error;

    cli_name_server(task->reader);
    if (occonfig_operand_apply(task->reader, plan, &task->options, &error) != OCCONFIG_OK)
        return fail_to_apply(task, error);
    if (wants_data(task))
        return print_data(task, plan->raw);

    const char *state = *plan->to ? "at " : plan->steps->len ? "uninstalled" : "not installed";
    cli_print(stdout, "%s %s is %s%s\n", occonfig_object_kind(task->resource),
              occonfig_object_name(task->resource), state, plan->to);
    return CLI_YES;
}

static cli_exit run_apply(job *task)
{
    cli_exit status = plan_install(task);
    return status == CLI_YES ? carry_out(task) : status;
}

static cli_exit run_uninstall(job *task)
{
    cli_exit status = plan_uninstall(task);
    return status == CLI_YES ? carry_out(task) : status;
}

static void print_status(const occonfig_operand_status *status)
{
    cli_print(stdout, "Version:    %s\n", status->version ? status->version : "none");
    if (status->pending)
        cli_print(stdout, "Unfinished: %s%s\n", status->uninstalling ? "uninstall " : "",
                  status->pending);
    cli_print(stdout, "Resources:  %zu\n", status->resources->len);
    if (status->manifests->len)
        cli_print(stdout, "Manifests:\n");
    for (size_t i = 0; i < status->manifests->len; i++)
        cli_print(stdout, "  %s\n    %s\n", status->manifests->items[i]->url,
                  status->manifests->items[i]->checksum);
}

static cli_exit run_status(job *task)
{
    const occonfig_operand_status *found;
    occonfig_error *error;
    cli_exit status = CLI_YES;

    if (occonfig_operand_status_read(&found, task->reader, task->resource, &error) != OCCONFIG_OK)
        return cli_fail(error);
    if (wants_data(task))
        status = print_data(task, found->raw);
    else
        print_status(found);
    occonfig_operand_status_free(found);
    return status;
}

static cli_exit run_action(job *task, cli_exit (*action)(job *))
{
    occonfig_error *error;

    if (cli_duration(&task->options.timeout_ms, task->args, "timeout") != CLI_YES)
        return CLI_TROUBLE;
    if (cli_load(&task->resource, cli_operand(task->args, 1), &error) != OCCONFIG_OK)
        return cli_fail(error);

    cli_exit status = cli_open_cluster(&task->reader, task->args);
    return status == CLI_YES ? action(task) : status;
}

static const struct action {
    const char *name;
    cli_exit (*run)(job *);
} actions[] = {
    {"plan", run_plan},
    {"apply", run_apply},
    {"status", run_status},
    {"uninstall", run_uninstall},
    {0},
};

static cli_exit run(const cli_args *args)
{
    const char *name = cli_operand(args, 0);
    const struct action *action = actions;
    job task = {args, .options = {sizeof task.options, .no_wait = cli_switch(args, "no-wait"),
                                  .progress = show_progress, .data = &task}};

    while (action->name && strcmp(action->name, name) != 0)
        action++;
    if (!action->name)
        return cli_usage_error(args, "expected plan, apply, status or uninstall, not \"%s\"", name);
    if (cli_switch(args, "uninstall") && action->run != run_plan)
        return cli_usage_error(args, "--uninstall goes only with plan");

    cli_exit status = run_action(&task, action->run);
    occonfig_operand_plan_free(task.plan);
    occonfig_reader_close(task.reader);
    occonfig_object_unref(task.resource);
    return status;
}

static const cli_flag flags[] = {
    {"catalog", 0, "DIR", "the available versions, as DIR/VERSION/*.yaml"},
    {"ca-file", 0, "FILE", "CA certificates for downloads (default $SSL_CERT_FILE)"},
    {"timeout", 0, "DURATION", "how long each wait may take (default 5m)"},
    {"no-wait", 0, NULL, "do not wait for Deployments, webhooks or finalizers"},
    {"uninstall", 0, NULL, "with plan: list what uninstall would delete"},
    {0},
};

const cli_command cli_operand_command = {
    .name = "operand",
    .operands = "plan|apply|status|uninstall FILE",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Install, upgrade, downgrade or remove an operand",
    .description =
        "FILE is any resource with spec.version, and optionally spec.manifests and\n"
        "spec.additionalManifests, which are lists of {url, checksum}.\n"
        "\n"
        "plan fetches and verifies the manifests, and lists what each step would apply\n"
        "and delete: one step per minor version. apply also carries that out, and resumes\n"
        "any run that was interrupted. status shows what is installed.\n"
        "\n"
        "uninstall deletes what the operand made. Neither it nor apply deletes a CRD, a\n"
        "namespace, a resource that was there before, or one that another operand uses.",
    .examples = "occonfig operand plan shop.yaml --catalog releases\n"
                "occonfig operand apply shop.yaml --catalog releases --timeout 10m\n"
                "occonfig operand status shop.yaml -o json\n"
                "occonfig operand plan shop.yaml --uninstall",
    .outputs = "json|yaml",
    .flags = flags,
    .shared_flags = cli_cluster_flags,
    .run = run,
};
