#include <occonfig/mirrors.h>

#include "base/buffer.h"
#include "objects.h"

#define HEX "0123456789abcdef"
#define DIGEST "@sha256:" HEX HEX HEX HEX
#define OBJECT(kind, name, members) \
    "{apiVersion: config.openshift.io/v1, kind: " kind ", metadata: {name: " name "}, " members "},"
#define SET(source, mirrors) "{source: '" source "', mirrors: [" mirrors "]},"
#define NEVER(source, mirrors) \
    "{source: " source ", mirrors: [" mirrors "], mirrorSourcePolicy: NeverContactSource},"
#define TAGS(name, sets) OBJECT("ImageTagMirrorSet", name, "spec: {imageTagMirrors: [" sets "]}")
#define DIGESTS(name, sets) \
    OBJECT("ImageDigestMirrorSet", name, "spec: {imageDigestMirrors: [" sets "]}")
#define IMAGE(lists) OBJECT("Image", "cluster", "spec: {registrySources: {" lists "}}")
#define OLD_POLICY(sets)                                                                      \
    "{apiVersion: operator.openshift.io/v1alpha1, kind: ImageContentSourcePolicy, metadata: " \
    "{name: "                                                                                 \
    "old}, spec: {repositoryDigestMirrors: [" sets "]}},"
#define RELEASE \
    OBJECT("ClusterVersion", "version", "status: {desired: {image: 's.io/ocp" DIGEST "'}}")

static void release(void *mirrors)
{
    occonfig_mirrors_free(mirrors);
}

static occonfig_code resolve(const occonfig_mirrors **mirrors, const char *objects,
                             const char *image)
{
    const occonfig_object *list =
        test_parse(test_format("{apiVersion: v1, kind: List, items: [%s]}", objects));
    occonfig_code code =
        occonfig_mirrors_of(mirrors, &(occonfig_objects){1, &list}, image, &test_error);

    test_defer(release, (void *)*mirrors);
    return code;
}

static const struct {
    const char *objects, *image, *sources, *warning;
} cases[] = {
    {"", "s.io/a", "s.io/a:latest"},
    {TAGS("a", SET("docker.io/library", "m.io")), "index.docker.io/redis:7",
     "m.io/redis:7 docker.io/library/redis:7"},

    /* A digest, with a tag or not, takes the digest mirrors. */
    {TAGS("a", SET("s.io", "t.io")) DIGESTS("a", SET("s.io", "d.io")), "s.io/a:1",
     "t.io/a:1 s.io/a:1"},
    {TAGS("a", SET("s.io", "t.io")) OLD_POLICY(SET("s.io", "d.io")), "s.io/a:1" DIGEST,
     "d.io/a:1" DIGEST " s.io/a:1" DIGEST},
    {DIGESTS("a", SET("s.io", "d.io")), "s.io/a:1", "s.io/a:1", "only for pulls by digest"},

    /* Only the longest scope counts, and it ends where a part of the name does. */
    {TAGS("a", SET("s.io", "x.io") SET("s.io/a", "y.io/b")), "s.io/a/c:1", "y.io/b/c:1 s.io/a/c:1"},
    {TAGS("a", SET("s.io", "x.io") SET("s.io/a", "y.io/b")), "s.io/ab:1", "x.io/ab:1 s.io/ab:1"},
    {TAGS("a", SET("s.io", "x.io") SET("s.io/a", "s.io/a")), "s.io/a:1", "x.io/a:1 s.io/a:1"},
    {TAGS("a", SET("s.io", "x.io")), "s.io:5000/a:1", "x.io:5000/a:1 s.io:5000/a:1"},
    {TAGS("a", SET("*.io", "x.test") SET("s.io", "y.test")), "s.io/a:1", "x.test/a:1 s.io/a:1"},
    {TAGS("a", SET("*.io", "x.test")), "s.io.a.io/a:1", "s.io.a.io/a:1"},

    /* Lists merge in their own order, then by name, and the later of two copies counts. */
    {TAGS("a", SET("s.io", "c.io, a.io")) TAGS("b", SET("s.io", "b.io, a.io")), "s.io/x:1",
     "b.io/x:1 c.io/x:1 a.io/x:1 s.io/x:1"},
    {TAGS("a", SET("s.io", "t.io, u.io") SET("s.io", "u.io, t.io")), "s.io/x:1",
     "s.io/x:1 t.io/x:1 u.io/x:1 s.io/x:1"},
    {TAGS("a", SET("s.io", "s.io, a.io")), "s.io/x:1", "s.io/x:1 a.io/x:1 s.io/x:1"},
    {TAGS("a", SET("s.io", "a.io")) TAGS("a", SET("s.io", "b.io")), "s.io/x:1",
     "b.io/x:1 s.io/x:1"},

    /* Blocking */
    {TAGS("a", NEVER("s.io", "a.io")), "s.io/x:1", "a.io/x:1"},
    {TAGS("a", NEVER("s.io", "a.io")), "s.io/x" DIGEST, ""},
    {TAGS("a", NEVER("s.io", "")), "s.io/x:1", "s.io/x:1"},
    {TAGS("a", SET("s.io", "a.io, b.io")) IMAGE("blockedRegistries: [a.io/]"), "s.io/x:1",
     "b.io/x:1 s.io/x:1"},
    {TAGS("a", SET("s.io", "a.io")) IMAGE("blockedRegistries: [s.io/x]"), "s.io/x:1", "a.io/x:1",
     "reject the image from any source"},
    {IMAGE("allowedRegistries: [a.io]"), "s.io/x:1", "s.io/x:1", "allowedRegistries"},
    {IMAGE("blockedRegistries: [s.io]") RELEASE, "s.io/x:1", "s.io/x:1", "drops this entry"},
    {IMAGE("blockedRegistries: [s.io]") RELEASE DIGESTS("a", SET("s.io", "a.io")),
     "s.io/ocp" DIGEST, "a.io/ocp" DIGEST},
    {OBJECT("Image", "main", "spec: {registrySources: {blockedRegistries: [s.io]}}"), "s.io/x:1",
     "s.io/x:1", "no effect"},

    /* An insecure entry takes the outermost source's mirrors, and is not blocked with it. */
    {TAGS("a", NEVER("s.io", "a.io") SET("s.io/x", "b.io")) IMAGE("insecureRegistries: [s.io/x/y]"),
     "s.io/x/y:1", "a.io/x/y:1 s.io/x/y:1"},

    {TAGS("a", SET("s.io/x", "a.io/x, b.io")), "s.io/x:1", "", "the whole pull fails"},
    {TAGS("a", SET("s.io", "docker.io")), "s.io/x:1", "", "the whole pull fails"},
};

TEST_EACH(sources_in_order, cases)
{
    const occonfig_mirrors *mirrors;

    ASSERT_OK(resolve(&mirrors, cases[_i].objects, cases[_i].image));
    ck_assert_str_eq(joined(mirrors->sources), cases[_i].sources);
    ck_assert_uint_eq(mirrors->warnings->len, cases[_i].warning != NULL);
    if (cases[_i].warning)
        ASSERT_CONTAINS(mirrors->warnings->items[0], cases[_i].warning);
}

TEST(each_candidate_names_its_entries)
{
    const occonfig_mirrors *mirrors;

    ASSERT_OK(resolve(&mirrors,
                      DIGESTS("d", NEVER("s.io", "d.io"))
                          TAGS("t", SET("o.io", "") NEVER("s.io", "a.io"))
                              IMAGE("blockedRegistries: [b.io, a.io]"),
                      "s.io/x:1"));
    ASSERT_VALUE(
        mirrors->raw,
        "image: s.io/x:1\n"
        "sources: []\n"
        "decidedBy: &t {kind: ImageTagMirrorSet, name: t, field: 'spec.imageTagMirrors[1]',"
        " scope: s.io}\n"
        "candidates:\n"
        "- reference: a.io/x:1\n"
        "  givenBy: *t\n"
        "  blockedBy: {kind: Image, name: cluster, scope: a.io,"
        " field: 'spec.registrySources.blockedRegistries[1]'}\n"
        "- reference: s.io/x:1\n"
        "  givenBy: null\n"
        "  blockedBy: {kind: ImageDigestMirrorSet, name: d, scope: s.io,"
        " field: 'spec.imageDigestMirrors[0]'}\n"
        "warnings: []\n");
    ck_assert_str_eq(mirrors->decided_by->field, "spec.imageTagMirrors[1]");
    ck_assert_str_eq(mirrors->candidates->items[0]->blocked_by->kind, "Image");
    ck_assert_ptr_null(mirrors->candidates->items[1]->given_by);
}

TEST(there_is_no_answer_for_what_never_reaches_a_node)
{
    const occonfig_mirrors *mirrors;

    ASSERT_FAILS(resolve(&mirrors, TAGS("a", NEVER("o.io", "a.io")) OLD_POLICY(SET("o.io", "a.io")),
                         "s.io/x"),
                 OCCONFIG_EINVALID, "AllowContactingSource in ImageContentSourcePolicy/old");
    ASSERT_FAILS(resolve(&mirrors, OLD_POLICY(SET("o.io/a:1", "a.io")), "s.io/x"),
                 OCCONFIG_EINVALID, "spec.repositoryDigestMirrors[0].source: must have no tag");
    ASSERT_FAILS(resolve(&mirrors, TAGS("a", "{source: s.io, mirrors: a.io}"), "s.io/x"),
                 OCCONFIG_ETYPE, "spec.imageTagMirrors[0].mirrors");
}

TEST(the_image_must_name_its_registry)
{
    const occonfig_mirrors *mirrors;

    ASSERT_FAILS(resolve(&mirrors, "", "redis"), OCCONFIG_EARGUMENT,
                 "\"redis\" must be a registry's");
    ASSERT_FAILS(resolve(&mirrors, "", "https://me:secret@s.io/x"), OCCONFIG_EARGUMENT,
                 "\"https://***@s.io/x\"");
}

TEST(many_objects_are_resolved_but_not_many_mirrors)
{
    const occonfig_mirrors *mirrors;
    occ_buffer sets = {0};

    for (int i = 0; i <= 1000; i++)
        occ_buffer_printf(&sets, TAGS("n%d", SET("s.io", "m%d.io")), i, i);
    ASSERT_OK(resolve(&mirrors, occ_buffer_text(&sets), "o.io/x"));
    ASSERT_CONTAINS(joined(mirrors->warnings), "too many objects");
    ASSERT_FAILS(resolve(&mirrors, occ_buffer_text(&sets), "s.io/x"), OCCONFIG_ELIMIT,
                 "1,000 mirrors");
    occ_buffer_free(&sets);
}
