/* Many watches of one reader behind one descriptor, on connections that they share. One thread at
 * a time may use a group. */
#ifndef OCC_READER_GROUP_H
#define OCC_READER_GROUP_H

#include <occonfig/watch.h>

typedef struct occ_watch_group occ_watch_group;

occonfig_code occ_watch_group_new(occ_watch_group **group, occonfig_reader *reader,
                                  occonfig_error **error);

/* Close its watches first. */
void occ_watch_group_free(occ_watch_group *group);

/* Readable while there is work to dispatch, and once the reader is canceled or out of time. */
int occ_watch_group_fd(const occ_watch_group *group);

/* As occonfig_watch_open(), but it does not wait for the first read, and every failure of that is
 * retried. It may ask discovery. The watch takes every public call but those that advance it.
 * What `callback` returns is ignored, and it may not add or close watches. */
occonfig_code occ_watch_group_add(occonfig_watch **watch, occ_watch_group *group,
                                  const char *api_version, const char *resource, const char *name,
                                  const occonfig_watch_options *options, occonfig_watch_fn callback,
                                  void *data, occonfig_error **error);

/* As occonfig_watch_dispatch(), for all watches. */
occonfig_code occ_watch_group_dispatch(occ_watch_group *group, occonfig_error **error);

/* Whether the first read has come. For the thread that dispatches. */
bool occ_watch_is_filled(const occonfig_watch *watch);

#endif
