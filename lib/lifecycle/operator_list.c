#include "lifecycle/operator_list.h"

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const occ_operator *const *)a)->name, (*(const occ_operator *const *)b)->name);
}

occ_operators occ_operators_read(occ_task *task, const occonfig_object *list)
{
    occ_operators operators = {0};

    if (list && !occonfig_object_is_list(list))
        occ_reject(occ_read_any(task, list), "", OCCONFIG_EKIND,
                   "expected a list of ClusterOperators");
    for (size_t i = 0; i < occonfig_object_item_count(list); i++) {
        occ_operator *entry = occ_task_alloc(task, 1, sizeof *entry);
        if (!entry)
            break;
        entry->root = occ_read(task, occonfig_object_item(list, i), "ClusterOperator");
        entry->name = occ_text(entry->root, "metadata.name");
        if (entry->name)
            OCC_APPEND(task, &operators, entry);
        else
            occ_reject(entry->root, "metadata.name", OCCONFIG_EABSENT, "is not set");
    }
    OCC_SORT(&operators, compare_names);
    return operators;
}

occ_cursor occ_operators_find(occ_task *task, const occ_operators *operators, const char *name)
{
    const occ_operator *key = &(occ_operator){.name = name};
    const occ_operator *const *found = OCC_SEARCH(operators, &key, compare_names);

    return found ? (*found)->root : occ_read_any(task, NULL);
}
