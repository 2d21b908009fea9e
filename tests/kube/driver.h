#ifndef DRIVER_H
#define DRIVER_H

#include <occonfig/kube.h>

/* stress.c. Eight threads use readers of their own, a shared one, and one watch's cache. */
occonfig_code stress(occonfig_reader *shared, const char *kubeconfig, occonfig_error **error);

#endif
