#include <occonfig/reference.h>

#include "controller/loop.h"
#include "formats/base64.h"

#define ADMINISTRATORS "openshift-config"
#define MANAGED "openshift-config-managed"

typedef struct reference {
    bool is_secret;
    const char *namespace_, *name, *key;
} reference;

/* The message never quotes the value, which may be a credential. */
static void add_value(occ_buffer *out, occ_cursor root, const reference *to)
{
    const occonfig_value *text = occ_at_key(occ_at(root, "data"), to->key).value;
    bool is_encoded = to->is_secret || !text;

    if (!text && !to->is_secret)
        text = occ_at_key(occ_at(root, "binaryData"), to->key).value;
    const char *fault = !text                                 ? "is not there"
                        : !occ_is(text, OCCONFIG_TYPE_STRING) ? "is not a string"
                                                              : NULL;
    occonfig_code code = text ? OCCONFIG_ETYPE : OCCONFIG_EABSENT;

    if (!fault && !is_encoded) {
        occ_buffer_add(out, text->string, text->len);
    } else if (!fault && !occ_base64_decode(out, text->string, text->len)) {
        fault = "is not base64";
        code = OCCONFIG_ESYNTAX;
    }
    if (fault)
        occ_task_fail(root.task, code, NULL, "the key \"%s\" of the %s %s/%s %s", to->key,
                      to->is_secret ? "Secret" : "ConfigMap", to->namespace_, to->name, fault);
}

static occonfig_code get(const occonfig_object **object, occonfig_reader *reader,
                         const reference *to, const occonfig_work *follow, occonfig_error **error)
{
    occonfig_request_options options = {.size = sizeof options, .namespace_ = to->namespace_};
    const char *resource = to->is_secret ? "secrets" : "configmaps";

    if (follow)
        return occ_follow_get(object, follow, reader, resource, to->namespace_, to->name, error);
    return occonfig_reader_get(object, reader, "v1", resource, to->name, &options, error);
}

static occonfig_code read_key(char **data, size_t *len, occonfig_reader *reader,
                              const reference *to, const occonfig_reference_options *options,
                              occonfig_error **error)
{
    occonfig_reference_options given;
    const occonfig_object *object;
    occ_task task = {.error = error};
    occ_buffer out = {0};

    OCC_TRY(occ_options_read(&given, sizeof given, options, error));
    OCC_TRY(get(&object, reader, to, given.follow, error));
    add_value(&out, occ_read_any(&task, object), to);
    occonfig_object_unref(object);

    size_t size = out.len;
    if (task.code == OCCONFIG_OK && !(*data = occ_buffer_take(&out)))
        occ_task_nomem(&task);
    if (task.code == OCCONFIG_OK && len)
        *len = size;
    occ_buffer_free(&out);
    return task.code;
}

static const char *required_text(occ_cursor root, const char *path)
{
    const char *text = occ_text(root, path);

    if (!text)
        occ_reject(root, path, OCCONFIG_EABSENT, "is not set");
    return text;
}

static void clear(size_t *len)
{
    if (len)
        *len = 0;
}

occonfig_code occonfig_trusted_ca_read(char **data, size_t *len, occonfig_reader *reader,
                                       const occonfig_object *proxy,
                                       const occonfig_reference_options *options,
                                       occonfig_error **error)
{
    reference to = {.namespace_ = MANAGED, .name = "trusted-ca-bundle", .key = "ca-bundle.crt"};
    occ_task task = {.error = error};

    clear(len);
    OCC_RESULT(data, error);
    OCC_REQUIRE(reader, error);
    if (proxy) {
        to.namespace_ = ADMINISTRATORS;
        to.name = required_text(occ_read(&task, proxy, "Proxy"), "spec.trustedCA.name");
        OCC_TRY(task.code);
    }
    return read_key(data, len, reader, &to, options, error);
}

occonfig_code occonfig_cloud_config_read(char **data, size_t *len, occonfig_reader *reader,
                                         const occonfig_object *infrastructure,
                                         const occonfig_reference_options *options,
                                         occonfig_error **error)
{
    reference to = {.namespace_ = MANAGED, .name = "kube-cloud-config", .key = "cloud.conf"};
    occ_task task = {.error = error};

    clear(len);
    OCC_RESULT(data, error);
    OCC_REQUIRE(reader, error);
    if (infrastructure) {
        occ_cursor root = occ_read(&task, infrastructure, "Infrastructure");
        to.namespace_ = ADMINISTRATORS;
        to.name = required_text(root, "spec.cloudConfig.name");
        to.key = required_text(root, "spec.cloudConfig.key");
        OCC_TRY(task.code);
    }
    return read_key(data, len, reader, &to, options, error);
}

occonfig_code occonfig_secret_read(char **data, size_t *len, occonfig_reader *reader,
                                   const char *namespace_, const char *name, const char *key,
                                   const occonfig_reference_options *options,
                                   occonfig_error **error)
{
    clear(len);
    OCC_RESULT(data, error);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(name, error);
    OCC_REQUIRE(key, error);

    reference to = {.is_secret = true,
                    .namespace_ =
                        occ_is_empty(namespace_) ? occonfig_reader_namespace(reader) : namespace_,
                    .name = name,
                    .key = key};
    return read_key(data, len, reader, &to, options, error);
}
