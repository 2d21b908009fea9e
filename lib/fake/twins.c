/* A server keeps one set of Events, and shows it through two APIs that name some fields apart. */
#include "fake/write.h"

static const char names[][2][26] = {
    {"count", "deprecatedCount"},
    {"firstTimestamp", "deprecatedFirstTimestamp"},
    {"involvedObject", "regarding"},
    {"lastTimestamp", "deprecatedLastTimestamp"},
    {"message", "note"},
    {"reportingComponent", "reportingController"},
    {"source", "deprecatedSource"},
};

static const char *twin_name(const char *name, bool is_core)
{
    for (size_t i = 0; i < OCC_COUNT(names); i++)
        if (occ_streq(name, names[i][!is_core]))
            return names[i][is_core];
    return name;
}

occonfig_code occ_write_twin(occ_write *write, bool deleted)
{
    occ_native_type type = occ_type_of(write->shelf);
    bool is_core = type == OCC_TYPE_core_v1_Event;
    occ_graft *graft = &write->graft;
    occ_decoding decoding = {graft};
    size_t mark = occ_graft_mark(graft);

    if (!is_core && type != OCC_TYPE_events_v1_Event)
        return OCCONFIG_OK;
    OCC_EACH_MEMBER (member, write->stored->root)
        occ_push_named(graft, twin_name(member->key.string, is_core), &member->value);

    occ_shelf *shelf =
        occ_store_find_kind(&write->fake->store, is_core ? "events.k8s.io/v1" : "v1", "Event");
    const occonfig_value *twin =
        occ_graft_set_in(graft, occ_pop_map(graft, mark, NULL), "metadata", "managedFields", NULL);
    twin = occ_native_decode(&decoding, occ_type_of(shelf), twin);
    return decoding.fault ? OCCONFIG_OK : occ_write_aside(write, shelf, twin, deleted);
}
