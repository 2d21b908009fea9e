/* Uses the fallback reader on the default cluster, for test_render_live.py: prints the
 * Infrastructure after `get`, after `label` has changed it, or from the first event of `watch`. */
#include <stdio.h>
#include <string.h>

#include <occonfig/edit.h>
#include <occonfig/kube.h>
#include <occonfig/render.h>
#include <occonfig/watch.h>

#define INFRASTRUCTURE "config.openshift.io/v1", "infrastructures"

static occonfig_code add_label(const occonfig_object **changed, const occonfig_object *current,
                               void *data, occonfig_error **error)
{
    (void)data;
    return occonfig_object_set_string(changed, current, "/metadata/labels/seen", "yes", NULL,
                                      error);
}

static occonfig_code first_event(const occonfig_object **object, occonfig_reader *reader,
                                 occonfig_error **error)
{
    const occonfig_object *before = NULL;
    occonfig_watch *watch;
    occonfig_code code =
        occonfig_watch_open(&watch, reader, INFRASTRUCTURE, "cluster", NULL, error);

    if (code == OCCONFIG_OK)
        code = occonfig_watch_next(&before, object, watch, 60000, error);
    occonfig_object_unref(before);
    occonfig_watch_close(watch);
    return code;
}

static occonfig_code act(const occonfig_object **object, occonfig_reader *reader,
                         const char *action, occonfig_error **error)
{
    if (strcmp(action, "watch") == 0)
        return first_event(object, reader, error);
    if (strcmp(action, "label") == 0)
        return occonfig_reader_modify(object, reader, INFRASTRUCTURE, "cluster", add_label, NULL,
                                      NULL, error);
    return occonfig_reader_get(object, reader, INFRASTRUCTURE, "cluster", NULL, error);
}

int main(int argc, char **argv)
{
    occonfig_reader *cluster = NULL, *reader = NULL;
    const occonfig_object *object = NULL;
    occonfig_error *error = NULL;
    char *text = NULL;

    occonfig_code code = occonfig_kube_open(&cluster, NULL, &error);
    if (code == OCCONFIG_OK)
        code = occonfig_fallback_open(&reader, cluster, &error);
    occonfig_reader_close(cluster);
    if (code == OCCONFIG_OK)
        code = act(&object, reader, argc > 1 ? argv[1] : "get", &error);
    if (code == OCCONFIG_OK)
        code = occonfig_object_serialize(&text, NULL, object, OCCONFIG_FORMAT_JSON, &error);
    puts(text ? text : occonfig_error_message(error));

    occonfig_text_free(text);
    occonfig_error_free(error);
    occonfig_object_unref(object);
    occonfig_reader_close(reader);
    return (int)code;
}
