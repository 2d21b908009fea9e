/* The namespaces that a cluster would have. A fake's readers need none, but HTTP clients look. */
#include "fake/wire/wire.h"

static occonfig_code add_namespaces(occonfig_fake *fake, bool read_only, occonfig_error **error)
{
    static const char names[][16] = {"default", "kube-node-lease", "kube-public", "kube-system"};

    for (size_t i = 0; i < (read_only ? 1 : OCC_COUNT(names)); i++)
        OCC_TRY(occ_fake_add_namespace(fake, names[i], error));
    for (const occ_shelf *shelf = fake->store.shelves; shelf; shelf = shelf->next)
        for (size_t i = 0; shelf->namespaced && i < occ_shelf_len(shelf); i++)
            OCC_TRY(occ_fake_add_namespace(fake, occ_shelf_at(shelf, i)->namespace_, error));
    fake->is_served = true;
    return OCCONFIG_OK;
}

occonfig_code occ_http_prepare(occonfig_fake *fake, bool read_only, occonfig_error **error)
{
    pthread_mutex_lock(&fake->lock);
    occonfig_code code = fake->is_served ? OCCONFIG_OK : add_namespaces(fake, read_only, error);
    pthread_mutex_unlock(&fake->lock);
    return code;
}
