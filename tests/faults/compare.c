/* Comparing, JSONPath and the copies made for printing. */
#include <occonfig/occonfig.h>

#include "trial.h"

#define OAUTH(providers)                                                                  \
    "{apiVersion: config.openshift.io/v1, kind: OAuth, metadata: {name: cluster}, spec: " \
    "{identityProviders: [" providers "]}}"

static const occonfig_object *before, *after;
static occonfig_reader *from, *to;

static void close_reader(void *reader)
{
    occonfig_reader_close(reader);
}

static occonfig_reader *reader_of(const occonfig_object *object)
{
    occonfig_archive_options options = {.size = sizeof options,
                                        .objects = &(occonfig_objects){1, &object}};
    occonfig_reader *reader;

    ASSERT_OK(occonfig_archive_open(&reader, NULL, &options, &test_error));
    return test_defer(close_reader, reader);
}

static void compare(void)
{
    const occonfig_comparison *comparison;

    STEP(occonfig_compare(&comparison, from, to, NULL, &test_error));
    SEE(comparison, occonfig_comparison_free);
}

static void query(void)
{
    const char *template =
        "{range .spec.identityProviders[?(@.name!='x')]}{['name','ldap']} {..url}{end}";
    const occonfig_object *result;
    char *text;

    STEP(occonfig_jsonpath_format(&text, NULL, before, template, &test_error));
    see_text(text);
    STEP(occonfig_jsonpath_values(&result, before, template, &test_error));
    see_object(result);
    STEP(occonfig_jsonpath_format(&text, NULL, before, "{.spec.*[0:2:1].name}{\"\\u00e9\"}",
                                  &test_error));
    see_text(text);
    STEP(occonfig_jsonpath_format(&text, NULL, after, "{.spec}{\"\\n\"}", &test_error));
    see_text(text);
    STEP_FAILS(occonfig_jsonpath_format(&text, NULL, before, "{.a[", &test_error),
               OCCONFIG_ESYNTAX);
    STEP(occonfig_object_redact(&result, before, &test_error));
    see_object(result);
    STEP(occonfig_objects_to_list(&result, &(occonfig_objects){1, &after}, &test_error));
    see_object(result);
}

static void read_yaml_corners(void)
{
    const char *texts[] = {"a: |\n  one\nb: 'two\n  three'\nc:\n- d", "--- {a:, b: \"\\/\"}",
                           "a: one\n  two\nb: \"\\u00e9\\n\"\nc: >-\n  three\n  four\n"};
    const occonfig_object *object;

    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        STEP(occonfig_parse(&object, texts[i], strlen(texts[i]), NULL, &test_error));
        see_object(object);
    }
}

TEST(comparing_and_querying)
{
    before = test_parse(
        OAUTH("{name: a, ldap: {url: 'ldap://u:p@h', attributes: {id: [dn]}}}, {name: b}"));
    after = test_parse(OAUTH("{name: b}, {name: a, ldap: {url: 'ldap://h'}}, {name: c&d}"));
    from = reader_of(before);
    to = reader_of(after);
    EXHAUST(compare);
    EXHAUST(query);
    EXHAUST(read_yaml_corners);
}

static void compare_in_an_outage(void)
{
    const occonfig_inject_options always = {sizeof always, .times = SIZE_MAX};
    const occonfig_comparison *comparison;
    occonfig_fake *fake;

    ASSERT_OK(occonfig_fake_new(&fake, NULL, &test_error));
    ASSERT_OK(occonfig_fake_inject(fake, OCCONFIG_ESERVER, &always, &test_error));
    ASSERT_OK(occonfig_fake_open(&from, fake, NULL, NULL, &test_error));
    STEP_FAILS(occonfig_compare(&comparison, from, to, NULL, &test_error), OCCONFIG_ESERVER);
    occonfig_reader_close(from);
    occonfig_fake_free(fake);
}

TEST(a_side_that_cannot_be_read)
{
    to = reader_of(test_parse(OAUTH("")));
    EXHAUST_NEW_CHAINS(compare_in_an_outage);
}
