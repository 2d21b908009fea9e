/* The inside of a watch: a follower and its cache, driven alone or by a group. */
#ifndef OCC_READER_WATCH_H
#define OCC_READER_WATCH_H

#include "base/arena.h"
#include "reader/base/follower.h"
#include "reader/base/group.h"

enum {
    /* So that a busy cluster cannot starve the caller's loop. It is more than the events that a
     * fake keeps for a watch, so one dispatch reports all that a test has done. */
    OCC_STEPS_PER_TURN = 8192,
};

struct occonfig_watch {
    occ_cache cache;
    occ_arena arena; /* the text of `subject` */
    occ_prepared subject;
    occ_follower follower;
    occ_poller poller; /* not open in a group */

    occ_watch_group *group; /* NULL for a watch that is alone */
    occonfig_watch *next;   /* in the group */
    occonfig_watch_fn callback;
    void *data;
};

/* Makes a watch whose follower has yet to be given a poller. Of `list`, it takes the
 * apiVersion, the resource, the name and the scope. */
occonfig_code occ_watch_new(occonfig_watch **watch, occonfig_reader *reader,
                            const occ_request *list, const occonfig_watch_options *options,
                            occonfig_error **error);

/* Reports changes and steps the follower until it is idle, `callback` returns false, or the steps
 * are used up. */
typedef enum occ_turn_end {
    OCC_TURN_BUSY,
    OCC_TURN_IDLE,
    OCC_TURN_STOPPED,
} occ_turn_end;
occonfig_code occ_watch_turn(occ_turn_end *end, occonfig_watch *watch, occonfig_watch_fn callback,
                             void *data, occonfig_error **error);

void occ_watch_group_remove(occ_watch_group *group, const occonfig_watch *watch);

#endif
