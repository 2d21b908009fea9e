/* Input: a JSONPath template, then on the next line the object to run it on. */
#include <occonfig/jsonpath.h>

#include "base/text.h"
#include "fuzz.h"

static void check_template(const occonfig_object *object, const char *template)
{
    const occonfig_object *matches;
    char *text;
    size_t len;
    bool formats =
        fuzz_succeeds(occonfig_jsonpath_format(&text, &len, object, template, &fuzz_error));
    bool finds = fuzz_succeeds(occonfig_jsonpath_values(&matches, object, template, &fuzz_error));

    CHECK(!formats || occ_utf8_valid(text, len));
    CHECK(!finds || formats);
    CHECK(!finds || occonfig_value_len(occonfig_object_value(matches)) || !len);
    occonfig_text_free(text);
    occonfig_object_unref(matches);
}

void fuzz_target(fuzz_text input)
{
    const occonfig_objects *objects = fuzz_parse(fuzz_split(&input, "\n"));
    occ_arena arena = {0};

    if (objects && objects->len)
        check_template(objects->items[0], occ_strndup(&arena, input.bytes, input.len));
    occonfig_objects_free(objects);
    occ_arena_free(&arena);
}
