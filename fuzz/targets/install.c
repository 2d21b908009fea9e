/* Input: an install-config, or the ConfigMap that holds one. */
#include <occonfig/fake.h>
#include <occonfig/render.h>

#include "fuzz.h"

static const occonfig_render_options without_look_ups = {
    sizeof without_look_ups,
    .infra_id = "fuzz-abcde",
    .cluster_id = "6f1c2f0e-8a4b-4c3d-9e5f-0123456789ab",
};

static occonfig_render_options with_look_ups(void)
{
    occonfig_render_options options = without_look_ups;

    options.channel = "stable-4.20";
    options.public_zone = options.private_zone = "zone";
    options.subscription_id = "subscription";
    options.instance_crn = "crn:v1:bluemix:public:dns-svcs:global:a/1:2::";
    options.vpc_region = options.cos_region = "us-south";
    options.prism_element_name = "element";
    options.api_vip = "10.0.0.5";
    options.ingress_vip = "10.0.0.7";
    return options;
}

/* A cluster that holds just what was rendered has not drifted. */
static void check_no_drift(const occonfig_rendering *rendering, const occonfig_object *config,
                           const occonfig_render_options *options)
{
    occonfig_fake_options unchecked = {sizeof unchecked, .unchecked_seeds = true};
    occonfig_fake_open_options as_admin = {
        sizeof as_admin, .groups = &(occonfig_strings){1, (const char *[]){"system:masters"}}};
    occonfig_fake *fake;
    occonfig_reader *reader;
    const occonfig_drift *drift;

    CHECK_OK(occonfig_fake_new(&fake, &unchecked, &fuzz_error));
    for (size_t i = 0; i < rendering->objects->len; i++)
        CHECK_OK(occonfig_fake_put(fake, rendering->objects->items[i], &fuzz_error));
    CHECK_OK(occonfig_fake_open(&reader, fake, "admin", &as_admin, &fuzz_error));
    CHECK_OK(occonfig_render_diff(&drift, reader, config, options, &fuzz_error));
    CHECK(drift->differences->len == 0);
    occonfig_drift_free(drift);
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
}

void fuzz_target(fuzz_text input)
{
    const occonfig_objects *documents = fuzz_parse(input);
    occonfig_render_options options = input.len % 2 ? with_look_ups() : without_look_ups;
    const occonfig_rendering *rendering;

    if (documents &&
        fuzz_succeeds(occonfig_render(&rendering, documents->items[0], &options, &fuzz_error))) {
        for (size_t i = 0; i < rendering->objects->len; i++)
            CHECK_OK(occonfig_object_check_types(rendering->objects->items[i], NULL, &fuzz_error));
        for (size_t i = 0; i < rendering->notes->len; i++)
            fuzz_check_message(rendering->notes->items[i]);
        check_no_drift(rendering, documents->items[0], &options);
        occonfig_rendering_free(rendering);
    }
    occonfig_objects_free(documents);
}
