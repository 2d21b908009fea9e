#include "operand/users.h"

#include "operand/fields.h"

static bool has_record(const occonfig_strings *marks, const char *record)
{
    for (size_t i = 0; i < marks->len; i++) {
        const char *slash = strchr(marks->items[i], '/');
        if (slash && occ_streq(slash + 1, record))
            return true;
    }
    return false;
}

static void add_managers(occ_users *users, const occonfig_value *live)
{
    OCC_EACH_ITEM (entry, occ_managed_fields(live)) {
        const char *manager = occ_text_at(entry, "/manager");

        if (!occ_starts_with(manager, OCC_RECORD_PREFIX) || !occ_is_applied_by(entry, manager))
            continue;
        if (occ_streq(manager, users->us->record))
            users->includes_us = true;
        else if (!has_record(&users->others, manager))
            users->unlisted = manager;
    }
}

occ_users occ_users_of(occ_task *task, const occ_owner *us, const occonfig_value *live)
{
    const occonfig_value *annotations = occonfig_value_find(live, "/metadata/annotations");
    const char *last = occ_text_at(occonfig_value_get(annotations, OCC_OWNER_ANNOTATION), "");
    const char *listed = occ_text_at(occonfig_value_get(annotations, OCC_USERS_ANNOTATION), "");
    occ_users users = {us, .is_adopted = live && !last, .last = last};
    occonfig_strings marks = {0};

    occ_task_split(task, &marks, listed, ',');
    if (last)
        OCC_APPEND(task, &marks, last);
    occ_strings_sort(&marks);
    for (size_t i = 0; i < marks.len; i++) {
        if (occ_streq(marks.items[i], us->mark))
            users.includes_us = true;
        else
            OCC_APPEND(task, &users.others, marks.items[i]);
    }
    add_managers(&users, live);
    return users;
}

static void put_annotations(occ_builder *out, occ_task *task, const char *last,
                            const occonfig_strings *marks)
{
    occ_open_map(out, "annotations");
    if (last)
        occ_put_string(out, OCC_OWNER_ANNOTATION, last);
    else
        occ_put_null(out, OCC_OWNER_ANNOTATION);

    bool is_told_by_last = last && marks->len == 1;
    if (marks->len && !is_told_by_last)
        occ_put_string(out, OCC_USERS_ANNOTATION, occ_task_join(task, marks, ","));
    else
        occ_put_null(out, OCC_USERS_ANNOTATION);
    occ_close(out);
}

void occ_users_join(occ_builder *out, occ_task *task, const occ_users *users)
{
    occonfig_strings marks = {0};

    OCC_APPEND(task, &marks, users->us->mark);
    for (size_t i = 0; i < users->others.len; i++)
        OCC_APPEND(task, &marks, users->others.items[i]);
    occ_strings_sort(&marks);
    put_annotations(out, task, users->is_adopted ? NULL : users->us->mark, &marks);
}

void occ_users_leave(occ_builder *out, occ_task *task, const occ_users *users)
{
    const char *last = users->last;

    /* A field manager's name has no namespace. If ours is the wrong guess, the object is kept. */
    if (occ_streq(last, users->us->mark))
        last = users->others.len
                   ? users->others.items[0]
                   : occ_task_format(task, "%s/%s", users->us->namespace_, users->unlisted);
    put_annotations(out, task, last, &users->others);
}
