#include "reviews.h"

#define SET(source, mirrors, policy) "{source: '" source "', mirrors: [" mirrors "]" policy "}"
#define NEVER ", mirrorSourcePolicy: NeverContactSource"
#define TAGS(sets) "imageTagMirrors: [" sets "]"
#define DIGESTS(name, sets) \
    OBJECT("ImageDigestMirrorSet", name, "spec: {imageDigestMirrors: [" sets "]}")
#define OLD_POLICY(sets)                                                                      \
    "{apiVersion: operator.openshift.io/v1alpha1, kind: ImageContentSourcePolicy, metadata: " \
    "{name: "                                                                                 \
    "old}, spec: {repositoryDigestMirrors: [" sets "]}}"
#define SOURCES(lists) "registrySources: {" lists "}"
#define IMAGE(name, lists) OBJECT("Image", name, "spec: {" SOURCES(lists) "}")
#define SIGNED(scope) OBJECT("ClusterImagePolicy", "signed", "spec: {scopes: [" scope "]}")
#define RELEASE \
    OBJECT("ClusterVersion", "version", "status: {desired: {image: 'r.example/ocp/release:4'}}")
#define POLICY "spec.imageTagMirrors[0].mirrorSourcePolicy"
#define LIST "spec.registrySources."

static const review_case mirror_sets[] = {
    {TAGS(SET("a.example", "m.example, a.example", "")), ""},
    {TAGS(SET("a.example", "m.example", NEVER)), "spec.imageTagMirrors unchecked"},
    {TAGS(SET("a.example", "m.example, a.example", NEVER)), "spec.imageTagMirrors[0].mirrors[1]",
     .state = ""},
    {TAGS(SET("a.example", "", "") "," SET("a.example", "m.example", NEVER)),
     "spec.imageTagMirrors[1].mirrorSourcePolicy", "machine-config operator", .state = ""},
    {TAGS(SET("a.example/x", "m.example", "") "," SET("a.example", "m.example", NEVER)), "",
     .state = ""},
    {TAGS(SET("{{ a }}", "m.example", "") "," SET("{{ a }}", "m.example", NEVER)), "",
     .partial = true},

    {TAGS(SET("a.example", "m.example", "")), POLICY,
     "ImageDigestMirrorSet/b spec.imageDigestMirrors[0]",
     .siblings = DIGESTS("b", SET("a.example", "", NEVER))},
    {TAGS(SET("a.example", "m.example", NEVER)), POLICY, "ImageContentSourcePolicy/old",
     .state = OLD_POLICY(SET("a.example", "m.example", ""))},
    {TAGS(SET("a.example", "m.example", NEVER)), "",
     .state = DIGESTS("b", SET("a.example", "", "")), .siblings = DIGESTS("b", "")},
    {TAGS(SET("a.example", "m.example", NEVER)), "",
     .state = OBJECT("ImageTagMirrorSet", "cluster", "spec: {" TAGS(SET("a.example", "", "")) "}")},

    {TAGS(SET("*.example", "m.example", "")), "spec.imageTagMirrors[0]", "cannot inherit",
     .siblings = IMAGE("cluster", "insecureRegistries: ['a.example:5000']")},
    {TAGS(SET("*.example", "m.example", "")), "",
     .siblings = IMAGE("unread", "insecureRegistries: [a.example]")},
    {TAGS(SET("*.example", "m.example", "")), "",
     .siblings = IMAGE("cluster", "blockedRegistries: ['*.example', a.example/x]") "," DIGESTS(
         "b", SET("a.example", "m.example", ""))},
};

TEST_EACH(policies_and_wildcards, mirror_sets)
{
    check_review("ImageTagMirrorSet", &mirror_sets[_i]);
}

static const review_case images[] = {
    {SOURCES("allowedRegistries: ['*.example', a.example/x], insecureRegistries: [b]"), ""},
    {SOURCES("insecureRegistries: ['', '*', '*.example/x', 'a.*']"),
     LIST "insecureRegistries[0]; " LIST "insecureRegistries[1]; " LIST
          "insecureRegistries[2]; " LIST "insecureRegistries[3]"},
    {SOURCES("allowedRegistries: [a.example], blockedRegistries: [b.example]"),
     LIST "allowedRegistries"},
    {SOURCES("blockedRegistries: [a.example]"), LIST "blockedRegistries[0]",
     .state = DIGESTS("b", SET("*.example", "m.test", ""))},

    {SOURCES("blockedRegistries: [a.example]"), LIST "blockedRegistries[0]",
     "ClusterImagePolicy/signed", .state = SIGNED("a.example/x")},
    {SOURCES("allowedRegistries: [a.example]"), LIST "allowedRegistries",
     .state = SIGNED("b.example")},
    {SOURCES("allowedRegistries: [a.example, '{{ b }}']"), "", .state = SIGNED("b.example"),
     .partial = true},

    {SOURCES("blockedRegistries: [quay.io]"), LIST "blockedRegistries[0] unchecked"},
    {SOURCES("blockedRegistries: [quay.io, r.example]"), LIST "blockedRegistries[1] warning",
     .state = RELEASE},
    {SOURCES("blockedRegistries: [r.example]"), "",
     .state = RELEASE "," DIGESTS("b", SET("r.example/ocp", "m.example", ""))},
    {SOURCES("blockedRegistries: [r.example, m.example]"), LIST "blockedRegistries[0] warning",
     .state = RELEASE "," DIGESTS("b", SET("r.example/ocp", "m.example", ""))},
};

TEST_EACH(registry_lists, images)
{
    check_review("Image", &images[_i]);
}

static const review_case policies[] = {
    {"scopes: [a.example/x]", "", .state = IMAGE("cluster", "allowedRegistries: ['*.example']")},
    {"scopes: ['a.example:5000/x']", "spec.scopes[0]",
     .state = IMAGE("cluster", "allowedRegistries: [a.example]")},
    {"scopes: [b.example, a.example/x]", "spec.scopes[1]",
     .state = IMAGE("cluster", "blockedRegistries: [a.example]")},
};

TEST_EACH(signed_scopes, policies)
{
    check_review("ImagePolicy", &policies[_i]);
}

TEST(past_the_limit_objects_are_not_compared)
{
    review_case wanted = {TAGS(SET("a.example", "m.example", "")), POLICY};
    occ_buffer siblings = {0};

    for (int i = 0; i < 1000; i++)
        occ_buffer_printf(&siblings, DIGESTS("n%d", SET("a.example", "", NEVER)) ",", i);
    wanted.siblings = occ_buffer_text(&siblings);
    check_review("ImageTagMirrorSet", &wanted);

    occ_buffer_puts(&siblings, DIGESTS("last", ""));
    wanted.siblings = occ_buffer_text(&siblings);
    wanted.found = "spec.imageTagMirrors unchecked";
    check_review("ImageTagMirrorSet", &wanted);
    occ_buffer_free(&siblings);
}
