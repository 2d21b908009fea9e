/* The checks of each kind, which are given the root of its object. */
#ifndef OCC_ADMISSION_KINDS_H
#define OCC_ADMISSION_KINDS_H

#include "admission/state.h"

typedef void occ_kind_check(const occ_spot *root);

/* The API server's, of a request for the spec. */
occ_kind_check occ_admit_api_server;
occ_kind_check occ_admit_authentication;
occ_kind_check occ_admit_feature_gate;
occ_kind_check occ_admit_network;
occ_kind_check occ_admit_node;
occ_kind_check occ_admit_oauth;
occ_kind_check occ_admit_project;
occ_kind_check occ_admit_scheduler;

/* Of a request for the status. */
occ_kind_check occ_admit_authentication_status;

/* The operators'. The last is for Image, mirror sets and image policies alike. */
occ_kind_check occ_reconcile_network;
occ_kind_check occ_reconcile_proxy;
occ_kind_check occ_reconcile_registries;

/* Comes before all other checks of an OAuth, in any request, and objects if it is false. */
bool occ_can_read_oauth(const occ_spot *root);

/* One item of an OAuth's list. Returns whether it answers a command line's challenge itself. */
bool occ_admit_identity_provider(const occ_spot *provider);

#endif
