#include "support.h"

const occonfig_render_options everything = {
    .size = sizeof everything,
    .infra_id = "demo-x7k2p",
    .cluster_id = CLUSTER_ID,
    .public_zone = "outer",
    .private_zone = "inner",
    .subscription_id = "sub",
    .instance_crn = "crn:v1:zone",
    .vpc_region = "vpc-1",
    .cos_region = "cos-1",
    .prism_element_name = "first",
};

const occonfig_object *config_with(const char *rest)
{
    const occonfig_parse_options options = {sizeof options, .file = "ic.yaml"};
    const char *text =
        test_format("apiVersion: v1\nbaseDomain: example.com\nmetadata: {name: demo}\n%s", rest);
    const occonfig_object *config;

    ASSERT_OK(occonfig_parse(&config, text, strlen(text), &options, &test_error));
    return test_keep(config);
}

const occonfig_object *config_fixture(const char *name)
{
    const occonfig_object *config;

    ASSERT_OK(occonfig_load(&config, test_fixture(test_format("render/%s.yaml", name)), NULL,
                            &test_error));
    return test_keep(config);
}

const occonfig_object *recorded(const occonfig_object *install_config)
{
    return test_parse(
        test_format("apiVersion: v1\nkind: ConfigMap\n"
                    "metadata: {name: cluster-config-v1, namespace: kube-system}\n"
                    "data:\n  install-config: |\n    %s\n",
                    test_serialize(occonfig_object_value(install_config), OCCONFIG_FORMAT_JSON)));
}

static void release(void *rendering)
{
    occonfig_rendering_free(rendering);
}

const occonfig_rendering *render(const occonfig_object *install_config,
                                 const occonfig_render_options *options)
{
    const occonfig_rendering *rendering;

    ASSERT_OK(occonfig_render(&rendering, install_config, options, &test_error));
    return test_defer(release, (void *)rendering);
}

const occonfig_value *rendered(const occonfig_rendering *rendering, const char *where)
{
    size_t len = strcspn(where, "/");

    for (size_t i = 0; i < rendering->objects->len; i++) {
        const occonfig_object *object = rendering->objects->items[i];
        if (strcmp(occonfig_object_kind(object), test_format("%.*s", (int)len, where)) == 0)
            return occonfig_value_find(occonfig_object_value(object), where + len);
    }
    return NULL;
}

const char *lines_of(const occonfig_strings *list)
{
    const char *text = "";

    for (size_t i = 0; i < list->len; i++)
        text = test_format("%s%s\n", text, list->items[i]);
    return text;
}
