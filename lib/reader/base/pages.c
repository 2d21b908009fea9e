#include "reader/base/pages.h"

#include "object/object.h"

enum {
    MAX_LIST_BYTES = 512 << 20, /* in memory; ends a list whose pages never do */
    MIN_PAGE_BYTES = 1 << 16,   /* what even an empty page counts for */
};

static size_t page_count(const occ_pages *pages)
{
    return pages->lists.len / sizeof(const occonfig_object *);
}

static const occonfig_object *page_at(const occ_pages *pages, size_t index)
{
    return ((const occonfig_object **)(void *)pages->lists.data)[index];
}

void occ_pages_reset(occ_pages *pages, occ_request *request)
{
    for (size_t i = 0; i < page_count(pages); i++)
        occonfig_object_unref(page_at(pages, i));
    occ_buffer_free(&pages->lists);
    *pages = (occ_pages){0};
    request->continue_token = NULL;
}

/* The last page, with the items of all. */
static occonfig_code join(const occonfig_object **list, const occ_pages *pages,
                          const occonfig_object *last, occonfig_error **error)
{
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);

    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", last->api_version);
    occ_put_string(builder, "kind", last->kind);
    occ_put_value(builder, "metadata", occonfig_value_get(last->root, "metadata"));
    occ_open_list(builder, "items");
    for (size_t i = 0; i <= page_count(pages); i++) {
        const occonfig_object *page = i < page_count(pages) ? page_at(pages, i) : last;
        const occonfig_value *items = occonfig_value_get(page->root, "items");
        OCC_EACH_ITEM (item, items)
            occ_put_value(builder, NULL, item);
    }
    occ_close(builder);
    occ_close(builder);
    return occ_draft_finish(list, &draft, error);
}

static occonfig_code add(const occonfig_object **list, occ_pages *pages, occ_request *request,
                         const occonfig_object *page, occonfig_error **error)
{
    const char *token = occ_string_at(page->root, "/metadata/continue");

    if (occ_is_empty(token) && page_count(pages))
        return join(list, pages, page, error);
    if (occ_is_empty(token)) {
        *list = occonfig_object_ref(page);
        return OCCONFIG_OK;
    }
    if (occ_streq(token, request->continue_token))
        return occ_fail(error, OCCONFIG_ESERVER, "the server repeats a page of %s",
                        request->resource);

    size_t bytes = occ_shared_arena(page->owner)->total;
    pages->bytes += bytes > MIN_PAGE_BYTES ? bytes : MIN_PAGE_BYTES;
    if (pages->bytes > MAX_LIST_BYTES)
        return occ_fail(error, OCCONFIG_ELIMIT,
                        "size limit: the list of %s goes on after %zu pages", request->resource,
                        page_count(pages));

    occ_buffer_add(&pages->lists, &page, sizeof page);
    if (pages->lists.failed)
        return occ_fail_nomem(error);
    occonfig_object_ref(page);
    request->continue_token = token;
    return OCCONFIG_OK;
}

occonfig_code occ_pages_add(const occonfig_object **list, occ_pages *pages, occ_request *request,
                            const occ_reply *reply, occonfig_error **error)
{
    *list = NULL;

    /* The snapshot that the pages came from is gone. A list in one page cannot expire. */
    if (reply->status == 410 && request->continue_token && request->limit) {
        occ_pages_reset(pages, request);
        request->limit = 0;
        return OCCONFIG_OK;
    }
    occonfig_code code = occ_reply_check(reply, request, error);
    if (code == OCCONFIG_OK)
        code = add(list, pages, request, reply->object, error);
    if (code != OCCONFIG_OK || *list)
        occ_pages_reset(pages, request);
    return code;
}
