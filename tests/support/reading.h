/* Shorthands for tests that use a reader. Each must succeed, and its result lasts for the test. */
#ifndef TEST_READING_H
#define TEST_READING_H

#include <occonfig/watch.h>

#include "test.h"

#define V1 "config.openshift.io/v1"
#define H "apiVersion: " V1
#define RBAC "apiVersion: rbac.authorization.k8s.io/v1"
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define OPTIONS(...) \
    (&(occonfig_request_options){.size = sizeof(occonfig_request_options), __VA_ARGS__})

occonfig_reader *keep_reader(occonfig_reader *reader);
const occonfig_object *get(occonfig_reader *reader, const char *resource, const char *name);

/* The names that a list gives, separated by spaces. */
const char *names(occonfig_reader *reader, const char *resource,
                  const occonfig_request_options *options);

const occonfig_value *value_at(const occonfig_object *object, const char *pointer);

/* "(none)" if there is no string. */
const char *text_at(const occonfig_object *object, const char *pointer);

/* The documents of a text. */
const occonfig_objects *parse_all(const char *text);

occonfig_watch *watch(occonfig_reader *reader, const char *resource, const char *name,
                      occonfig_watch_options options);

/* Waits for a change, and gives the text at `pointer` as "BEFORE>AFTER", with "-" for no object. */
const char *next_change(occonfig_watch *watch, const char *pointer);

#endif
