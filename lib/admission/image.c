/* The machine-config operator's checks of Image, mirror sets and image policies. It reads them all
 * together, so a fault between two objects is reported in each. */
#include "admission/kinds.h"
#include "helper/index.h"
#include "registries/registries.h"

#define USUAL_RELEASE "quay.io/openshift-release-dev/ocp-release"

/* Each object is held against all the others, so there must be an end to their number. */
enum {
    MAX_OBJECTS = 1000,
    MAX_ENTRIES = 20000,
};

typedef struct survey {
    const occ_spot *root;
    const occ_review *review;
    occ_task task;      /* whose memory goes when the checks are done */
    occ_registries all; /* the object's own entries, and then those of its neighbours */
    size_t own;
    bool too_many; /* so the neighbours are left out, and only single entries are checked */
} survey;

/* The place of one of the object's own entries. It points to `list`. */
static occ_spot spot_of(occ_spot *list, const survey *s, const occ_registry_entry *entry)
{
    *list = occ_spot_at(s->root, entry->list);
    return occ_spot_item(list, entry->index);
}

static bool is_own(const survey *s, const occ_registry_entry *entry)
{
    return entry->object == s->review->object;
}

static const char *quoted_scope(const survey *s, const occ_registry_entry *entry)
{
    return occ_quote(s->root->inquiry, (occ_span){entry->scope, strlen(entry->scope)});
}

static bool has_placeholder(const occ_review *review, const occ_registry_entry *entry)
{
    return review->is_placeholder &&
           (occ_is_placeholder(review, entry->item) ||
            occ_is_placeholder(review, occonfig_value_get(entry->item, "source")) ||
            occ_is_placeholder(review, occonfig_value_get(entry->item, "mirrorSourcePolicy")));
}

/* Of objects with one kind and name, only the first that is added counts. */
static void add_object(survey *s, occ_index *seen, const occonfig_value *object)
{
    const char *key = occ_registries_key(&s->task, object);
    occ_registries entries = {0};

    if (occ_index_get(seen, key))
        return;
    occ_index_put(&s->task, seen, key, object);
    occ_registries_add(&s->task, &entries, object);
    for (size_t i = 0; i < entries.len; i++) {
        if (!has_placeholder(s->review, entries.items[i]))
            OCC_APPEND(&s->task, &s->all, entries.items[i]);
    }
}

static bool has_too_many(const survey *s)
{
    const occ_review *review = s->review;
    size_t count = occ_neighbour_count(review), objects = 0, entries = 0;

    for (size_t i = 0; i < count && objects <= MAX_OBJECTS; i++)
        objects += occ_registries_reads(occ_neighbour_at(review, i));
    for (size_t i = 0; i < count && objects <= MAX_OBJECTS; i++)
        entries += occ_registries_count(occ_neighbour_at(review, i));
    return objects > MAX_OBJECTS || entries > MAX_ENTRIES || s->own > MAX_ENTRIES;
}

static void gather(survey *s)
{
    occ_index seen = {0};

    add_object(s, &seen, s->review->object);
    s->own = s->all.len;
    s->too_many = s->own && has_too_many(s);
    for (size_t i = s->own && !s->too_many ? occ_neighbour_count(s->review) : 0; i-- > 0;) {
        const occonfig_object *object = occ_neighbour_at(s->review, i);
        if (occ_registries_reads(object))
            add_object(s, &seen, occonfig_object_value(object));
    }
}

/* Mirror sets */

static void check_mirror_set(survey *s, const occ_registry_entry *set,
                             const occ_registry_entry *opposite)
{
    static const char *const policies[] = {"AllowContactingSource", "NeverContactSource"};
    occ_spot list, item = spot_of(&list, s, set);
    occ_spot policy = occ_spot_at(&item, "mirrorSourcePolicy");

    if (opposite && !(is_own(s, opposite) && opposite->index > set->index))
        occ_deny(&policy, "is %s for %s, but %s in %s", policies[set->never_contact],
                 quoted_scope(s, set), policies[opposite->never_contact],
                 occ_entry_describe(&s->task, opposite));
    if (!set->never_contact)
        return;
    OCC_EACH_SPOT (mirror, &item, "mirrors") {
        if (occ_spot_is(&mirror, set->scope))
            occ_deny_fault(&mirror, "is the source itself, which may never be contacted");
    }
}

static void check_mirror_sets(survey *s)
{
    occ_index by_policy[2] = {0};
    const occ_registry_entry *strict = NULL;

    for (size_t i = s->all.len; i-- > 0;) {
        const occ_registry_entry *set = s->all.items[i];
        if (occ_entry_is_mirror_set(set))
            occ_index_put(&s->task, &by_policy[set->never_contact], set->scope, set);
        strict = i < s->own && set->never_contact ? set : strict;
    }
    for (size_t i = 0; i < s->own; i++) {
        const occ_registry_entry *set = s->all.items[i];
        check_mirror_set(s, set, occ_index_get(&by_policy[!set->never_contact], set->scope));
    }
    if (strict && !s->review->state) {
        occ_spot list = occ_spot_at(s->root, strict->list);
        occ_leave_unchecked(&list, "NeverContactSource is not compared with the policies of the "
                                   "cluster's other mirror sets, which are not at hand");
    }
}

/* Image */

static bool is_scope(const char *text)
{
    if (occ_scope_is_wildcard(text))
        return !strpbrk(text + 2, "*/@:");
    return *text && !strchr(text, '*');
}

static void check_blocks_release(survey *s, const occ_spot *spot, const occ_registry_entry *blocked,
                                 const char *release)
{
    if (occ_registries_spare_release(&s->all, blocked, release, &s->task))
        occ_caution(spot, NULL,
                    "%s holds the cluster's release image, which has no unblocked digest mirror, "
                    "so the machine-config operator drops this entry",
                    occ_spot_quote(spot));
    else if (!release && occ_scope_is_inside(USUAL_RELEASE, blocked->scope))
        occ_leave_unchecked(spot, "is dropped if it holds a release image that has no mirror, and "
                                  "the ClusterVersion is not at hand");
}

static void check_image(survey *s)
{
    occ_spot allowed = occ_spot_at(s->root, "spec.registrySources.allowedRegistries");
    const char *release =
        occonfig_value_string(occ_setting(s->review, "ClusterVersion", "/status/desired/image"));

    for (size_t i = 0; i < s->own; i++) {
        const occ_registry_entry *entry = s->all.items[i];
        occ_spot list, item = spot_of(&list, s, entry);
        if (!is_scope(entry->scope))
            occ_deny_fault(&item, "is no registry, repository or wildcard such as *.example.com");
        else if (entry->sort == OCC_BLOCKED_SCOPE && !s->too_many)
            check_blocks_release(s, &item, entry, release);
    }
    if (occ_is_set(&allowed) && occ_registries_first(&s->all, OCC_BLOCKED_SCOPE))
        occ_deny(&allowed, "is set beside blockedRegistries");
}

/* Between kinds */

/* `relation` joins the two scopes in the message. */
static void deny_pair(survey *s, const occ_registry_entry *inner, const char *relation,
                      const occ_registry_entry *outer)
{
    const occ_registry_entry *own = is_own(s, inner) ? inner : outer;
    occ_spot list, item;

    if (!is_own(s, own))
        return;
    item = spot_of(&list, s, own);
    occ_deny(&item, "%s of %s %s %s of %s", quoted_scope(s, inner),
             occ_entry_describe(&s->task, inner), relation, quoted_scope(s, outer),
             occ_entry_describe(&s->task, outer));
}

/* A row with no mirrors takes those of the source around it, which fails for a wildcard. */
static void check_wildcards(survey *s)
{
    /* A mirror set answers only for its own wildcards. */
    size_t reach = occ_entry_is_mirror_set(s->all.items[0]) ? s->own : s->all.len;
    bool any = false;

    for (size_t i = 0; i < reach; i++)
        any |= s->all.items[i]->mirrors && occ_scope_is_wildcard(s->all.items[i]->scope);
    for (size_t i = 0; any && i < s->all.len; i++) {
        const occ_registry_entry *row = s->all.items[i];
        if (row->sort != OCC_BLOCKED_SCOPE && row->sort != OCC_INSECURE_SCOPE)
            continue;
        const occ_registry_entry *set = occ_registries_mirrored(&s->all, row->scope);
        if (set && occ_scope_is_wildcard(set->scope) && !occ_streq(set->scope, row->scope))
            deny_pair(s, row, "cannot inherit the mirrors of the wildcard", set);
    }
}

static void check_signed_scope(survey *s, const occ_registry_entry *scope,
                               const occ_registry_entry *allowed)
{
    const occ_registry_entry *blocked =
        occ_registries_around(&s->all, OCC_BLOCKED_SCOPE, scope->scope);

    if (blocked)
        deny_pair(s, scope, "lies inside the blocked", blocked);
    if (!allowed || occ_registries_around(&s->all, OCC_ALLOWED_SCOPE, scope->scope))
        return;
    if (is_own(s, scope)) {
        occ_spot list, item = spot_of(&list, s, scope);
        occ_deny_fault(&item, "lies outside the allowedRegistries of the Image");
    } else if (is_own(s, allowed)) {
        occ_spot list = occ_spot_at(s->root, allowed->list);
        occ_deny(&list, "leaves out %s of %s", quoted_scope(s, scope),
                 occ_entry_describe(&s->task, scope));
    }
}

/* One of the allowed entries, unless a placeholder among them may allow anything. */
static const occ_registry_entry *known_allowed(const survey *s)
{
    const occ_registry_entry *first = occ_registries_first(&s->all, OCC_ALLOWED_SCOPE);
    const occonfig_value *list =
        first ? occonfig_value_find(first->object, "/spec/registrySources/allowedRegistries")
              : NULL;

    OCC_EACH_ITEM (item, list) {
        if (occ_is_placeholder(s->review, item))
            return NULL;
    }
    return first;
}

static void check_signed_scopes(survey *s)
{
    const occ_registry_entry *allowed = known_allowed(s);

    for (size_t i = 0; i < s->all.len; i++) {
        if (s->all.items[i]->sort == OCC_SIGNED_SCOPE)
            check_signed_scope(s, s->all.items[i], allowed);
    }
}

static void check_entries(survey *s)
{
    const occ_registry_entry *first = s->all.items[0];

    if (occ_entry_is_mirror_set(first))
        check_mirror_sets(s);
    else if (first->sort != OCC_SIGNED_SCOPE)
        check_image(s);
    if (s->too_many) {
        occ_spot list = occ_spot_at(s->root, first->list);
        occ_leave_unchecked_as(&list, "TooMany",
                               "is not compared with other registry settings: size limit: there "
                               "are more than 1,000 objects or 20,000 entries");
        return;
    }
    if (first->sort != OCC_SIGNED_SCOPE)
        check_wildcards(s);
    if (!occ_entry_is_mirror_set(first))
        check_signed_scopes(s);
}

void occ_reconcile_registries(const occ_spot *root)
{
    occ_arena scratch = {0};
    survey s = {root, root->inquiry->review, .task.json.arena = &scratch};

    root->inquiry->consequence = "the machine-config operator gives the nodes no change of their "
                                 "registry settings";
    gather(&s);
    if (s.own)
        check_entries(&s);
    if (s.task.code != OCCONFIG_OK)
        occ_task_nomem(&root->inquiry->task);
    occ_arena_free(&scratch);
}
