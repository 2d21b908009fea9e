#include "formats/image.h"

#include "test.h"

#define HEX "0123456789abcdef"
#define DIGEST "sha256:" HEX HEX HEX HEX

typedef struct example {
    const char *text;
    const char *fault; /* a part of it; NULL if the text conforms */
} example;

static void check(const example *wanted, const char *fault)
{
    ck_assert_msg(wanted->fault ? fault && strstr(fault, wanted->fault) : !fault, "%s: %s",
                  wanted->text, fault ? fault : "conforms");
}

static const example sources[] = {
    {"Registry-1"},
    {"*.Example.com"},
    {"a.example:5000/b__c/d---e.f_0"},
    {"", "host name"},
    {"a-.example", "host name"},
    {"a.example:", "port"},
    {"https://a.example", "scheme"},
    {"a.example/b:latest", "no tag or digest"},
    {"a.example/b@" DIGEST, "no tag or digest"},
    {"a.example/", "end with '/'"},
    {"a.example/B", "lower case"},
    {"a.example//b", "joined by"},
    {"a.example/b___c", "joined by"},
    {"a.example/b-/c", "joined by"},
    {"a.example/b-", "joined by"},
    {"*.example/b", "wildcard"},
    {"a.*.example", "wildcard"},
};

TEST_EACH(sources_say_what_is_wrong, sources)
{
    check(&sources[_i], occ_check_image_source(sources[_i].text, strlen(sources[_i].text)));
}

TEST(a_mirror_is_no_wildcard)
{
    ASSERT_CONTAINS(occ_check_image_mirror("*.example", 9), "no wildcard");
}

static const example references[] = {
    {"localhost/a"},
    {"host:5000/a/b:_V1.0-x"},
    {"a.example/b@" DIGEST},
    {"redis:7", "registry's host"},
    {"library/redis", "registry's host"},
    {"a.example:5000", "registry's host"},
    {"a.example/b:", "tag"},
    {"a.example/b:5000/c", "tag"},
    {"a.example/b@sha256:" HEX, "digest"},
    {"a.example/b@md5:" HEX HEX, "digest"},
};

TEST_EACH(references_say_what_is_wrong, references)
{
    occ_image image;

    check(&references[_i],
          occ_image_parse(&image, references[_i].text, strlen(references[_i].text)));
}

TEST(a_reference_is_split)
{
    static const char text[] = "a.example:443/b/c:v1@" DIGEST;
    occ_image image;

    ck_assert_ptr_null(occ_image_parse(&image, text, strlen(text)));
    ck_assert(occ_span_is(image.name, "a.example:443/b/c"));
    ck_assert(occ_span_is(image.host, "a.example:443") && occ_span_is(image.path, "b/c"));
    ck_assert(occ_span_is(image.tag, "v1") && occ_span_is(image.digest, DIGEST));
}
