#ifndef DRIVER_H
#define DRIVER_H

#include <occonfig/kube.h>

/* faults.c. Makes the library's nth allocation from now fail; with 0, none. Returns whether the
 * failure that was set before has come about. */
bool fail_allocation(int64_t nth);
size_t bytes_in_use(void);

/* stress.c. Eight threads use readers of their own, a shared one, and one watch's cache. */
occonfig_code stress(occonfig_reader *shared, const char *kubeconfig, occonfig_error **error);

#endif
