/* Shorthands for the renderer's tests. What they return is released when the test ends. */
#ifndef TEST_RENDER_SUPPORT_H
#define TEST_RENDER_SUPPORT_H

#include <occonfig/render.h>

#include "test.h"

#define CLUSTER_ID "0a1b2c3d-0000-4000-8000-00000000000f"

/* Both IDs, the infra ID being "demo-x7k2p", and every look-up of a cloud. */
extern const occonfig_render_options everything;

/* The install-config "ic.yaml" of the cluster demo.example.com. `rest` starts on line 4. */
const occonfig_object *config_with(const char *rest);
const occonfig_object *config_fixture(const char *name);

/* The ConfigMap that holds the install-config. */
const occonfig_object *recorded(const occonfig_object *install_config);

const occonfig_rendering *render(const occonfig_object *install_config,
                                 const occonfig_render_options *options);

/* The value at "Kind/json/pointer", or NULL. */
const occonfig_value *rendered(const occonfig_rendering *rendering, const char *where);

/* One text, an item a line. */
const char *lines_of(const occonfig_strings *list);

#endif
