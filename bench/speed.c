/* speed TASK FILE: times one task, and prints {"ns", "result"} for the caller to check. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <json-c/json_tokener.h>
#include <yaml.h>

#include <occonfig/validate.h>

#include "measure.h"

typedef struct job {
    bench_input input;
    const occonfig_object *object;
    const occonfig_schema *schema;
    size_t count; /* of scalars or causes, in the last run */
} job;

static void decode(void *data)
{
    occonfig_object_unref(bench_decode(&((job *)data)->input));
}

static char *to_json(const occonfig_object *object)
{
    char *text;
    bench_require_ok(
        occonfig_object_serialize(&text, NULL, object, OCCONFIG_FORMAT_JSON, &bench_error));
    return text;
}

static void encode(void *data)
{
    occonfig_text_free(to_json(((job *)data)->object));
}

static void validate(void *data)
{
    job *work = data;
    bool is_list = occonfig_object_is_list(work->object);

    work->count = 0;
    for (size_t i = 0; i < (is_list ? occonfig_object_item_count(work->object) : 1); i++) {
        const occonfig_object *object =
            is_list ? occonfig_object_item(work->object, i) : work->object;
        /* At full depth. As warnings, so that the count of invalid objects is the server's. */
        const occonfig_validate_options options = {
            .size = sizeof options, .allow_unknown_fields = true, .warn_deeper = true};
        const occonfig_verdict *verdict;

        bench_require_ok(occonfig_validate(&verdict, work->schema, object, &options, &bench_error));
        work->count += !verdict->valid;
        occonfig_verdict_free(verdict);
    }
}

static void bare_json_c(void *data)
{
    job *work = data;
    json_object *json = json_tokener_parse(work->input.text);

    bench_require(json != NULL, "json-c refused the input");
    work->count = (size_t)json_object_object_length(json);
    json_object_put(json);
}

static void bare_libyaml(void *data)
{
    job *work = data;
    yaml_parser_t parser;
    yaml_event_t event;

    bench_require(yaml_parser_initialize(&parser), "out of memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)work->input.text, work->input.len);
    work->count = 0;
    for (bool more = true; more; yaml_event_delete(&event)) {
        bench_require(yaml_parser_parse(&parser, &event), "libyaml refused the input");
        work->count += event.type == YAML_SCALAR_EVENT;
        more = event.type != YAML_STREAM_END_EVENT;
    }
    yaml_parser_delete(&parser);
}

static const struct {
    const char *name;
    void (*work)(void *);
    bool counts; /* the result is a count, not the object */
} tasks[] = {
    {"decode", decode, false},     {"encode", encode, false},       {"validate", validate, true},
    {"json-c", bare_json_c, true}, {"libyaml", bare_libyaml, true},
};

int main(int argc, char **argv)
{
    size_t task = 0, task_count = sizeof tasks / sizeof tasks[0];

    while (argc == 3 && task < task_count && strcmp(argv[1], tasks[task].name) != 0)
        task++;
    bench_require(argc == 3 && task < task_count, "usage: speed TASK FILE");

    job work = {.input = bench_read(argv[2])};
    work.object = bench_decode(&work.input);
    bench_require_ok(occonfig_schema_builtin(&work.schema, NULL, &bench_error));

    double nanoseconds = bench_nanoseconds(tasks[task].work, &work);
    char *text = to_json(work.object);
    if (tasks[task].counts)
        printf("{\"ns\": %.1f, \"result\": %zu}\n", nanoseconds, work.count);
    else
        printf("{\"ns\": %.1f, \"result\": %s}\n", nanoseconds, text);

    occonfig_text_free(text);
    occonfig_schema_unref(work.schema);
    occonfig_object_unref(work.object);
    free(work.input.text);
    return 0;
}
