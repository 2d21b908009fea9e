/* Lists in pages. All pages of one list show the same moment, so the fake keeps the latest lists
 * that were cut short. A continue token is "VERSION-OFFSET". */
#include "base/span.h"
#include "fake/wire/wire.h"

static uint64_t hash_query(const occ_request *request)
{
    const char *parts[] = {request->api_version, request->resource, request->namespace_,
                           request->label_selector, request->field_selector};
    uint64_t hash = 0;

    for (size_t i = 0; i < OCC_COUNT(parts); i++)
        hash = hash * 31 + (parts[i] ? occ_hash_bytes(parts[i], strlen(parts[i])) : 0);
    return hash;
}

/* The lock is held. */
static const occonfig_object *find(const occonfig_fake *fake, uint64_t query, uint64_t version)
{
    for (const occ_paged_list *kept = fake->pages; kept < fake->pages + OCC_PAGED_LISTS; kept++)
        if (kept->list && kept->query == query && occ_resource_version(kept->list) == version)
            return kept->list;
    return NULL;
}

static void keep(occonfig_fake *fake, uint64_t query, const occonfig_object *list)
{
    const occonfig_object *oldest = NULL;

    pthread_mutex_lock(&fake->lock);
    if (!find(fake, query, occ_resource_version(list))) {
        oldest = fake->pages[OCC_PAGED_LISTS - 1].list;
        memmove(fake->pages + 1, fake->pages, (OCC_PAGED_LISTS - 1) * sizeof *fake->pages);
        fake->pages[0] = (occ_paged_list){query, occonfig_object_ref(list)};
    }
    pthread_mutex_unlock(&fake->lock);
    occonfig_object_unref(oldest);
}

static occonfig_code write_from(occ_http *http, const occonfig_object *list, size_t first,
                                occonfig_error **error)
{
    size_t limit = http->request.limit, left = list->item_count - first;
    return occ_http_write_page(http, list, first, limit && limit < left ? limit : left, error);
}

static occonfig_code write_later_page(occ_http *http, occonfig_error **error)
{
    occ_span head = {http->request.continue_token, strlen(http->request.continue_token)};
    occ_span tail = occ_span_cut(&head, '-');
    uint64_t version, offset;

    if (!occ_span_to_uint(&version, head, 10) || !occ_span_to_uint(&offset, tail, 10))
        return occ_refuse(error, 400, "the continue token is not one that this server gave");

    pthread_mutex_lock(&http->fake->lock);
    const occonfig_object *list =
        occonfig_object_ref(find(http->fake, hash_query(&http->request), version));
    pthread_mutex_unlock(&http->fake->lock);

    occonfig_code code = list && offset <= list->item_count
                             ? write_from(http, list, (size_t)offset, error)
                             : occ_refuse(error, 410,
                                          "the continue token is too old, or is of another list: "
                                          "start the list again");
    occonfig_object_unref(list);
    return code;
}

occonfig_code occ_http_write_list(occ_http *http, const occonfig_object *list,
                                  occonfig_error **error)
{
    const char *version = occ_http_param(http, "resourceVersion");
    occ_request *request = &http->request;

    if (request->continue_token)
        return write_later_page(http, error);
    if (occ_streq(occ_http_param(http, "resourceVersionMatch"), "Exact") &&
        !occ_streq(version, occ_string_at(list->root, "/metadata/resourceVersion")))
        return occ_refuse(error, 410, "too old resource version: a list as of %s is not modelled",
                          version);

    /* A server answers for "any version" from its cache, in one piece. */
    if (occ_streq(version, "0"))
        request->limit = 0;
    if (request->limit && request->limit < list->item_count)
        keep(http->fake, hash_query(request), list);
    return write_from(http, list, 0, error);
}
