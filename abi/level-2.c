/* Frozen by tools/abi.py: what level 2 promises. It must compile for ever. */
/* clang-format off */
#include <occonfig/abi.h>
#include <occonfig/archive.h>
#include <occonfig/base.h>
#include <occonfig/compare.h>
#include <occonfig/condition.h>
#include <occonfig/edit.h>
#include <occonfig/election.h>
#include <occonfig/error.h>
#include <occonfig/event.h>
#include <occonfig/eviction.h>
#include <occonfig/fake.h>
#include <occonfig/feature.h>
#include <occonfig/format.h>
#include <occonfig/http.h>
#include <occonfig/json-c.h>
#include <occonfig/jsonpath.h>
#include <occonfig/kind.h>
#include <occonfig/kube.h>
#include <occonfig/kubernetes/core_v1.h>
#include <occonfig/kubernetes/meta_v1.h>
#include <occonfig/log.h>
#include <occonfig/loop.h>
#include <occonfig/manifest.h>
#include <occonfig/metadata.h>
#include <occonfig/mirrors.h>
#include <occonfig/needs.h>
#include <occonfig/object.h>
#include <occonfig/occonfig.h>
#include <occonfig/operand.h>
#include <occonfig/operator.h>
#include <occonfig/owned_apis.h>
#include <occonfig/pack.h>
#include <occonfig/parse.h>
#include <occonfig/platform.h>
#include <occonfig/proxy.h>
#include <occonfig/rbac.h>
#include <occonfig/reader.h>
#include <occonfig/reference.h>
#include <occonfig/render.h>
#include <occonfig/scalar.h>
#include <occonfig/schema.h>
#include <occonfig/semver.h>
#include <occonfig/serve.h>
#include <occonfig/status.h>
#include <occonfig/table.h>
#include <occonfig/tls.h>
#include <occonfig/topology.h>
#include <occonfig/typed.h>
#include <occonfig/updates.h>
#include <occonfig/upgrade.h>
#include <occonfig/v1/api_server.h>
#include <occonfig/v1/authentication.h>
#include <occonfig/v1/build.h>
#include <occonfig/v1/cluster_image_policy.h>
#include <occonfig/v1/cluster_operator.h>
#include <occonfig/v1/cluster_version.h>
#include <occonfig/v1/common.h>
#include <occonfig/v1/console.h>
#include <occonfig/v1/crio_credential_provider_config.h>
#include <occonfig/v1/dns.h>
#include <occonfig/v1/feature_gate.h>
#include <occonfig/v1/image.h>
#include <occonfig/v1/image_content_policy.h>
#include <occonfig/v1/image_digest_mirror_set.h>
#include <occonfig/v1/image_policy.h>
#include <occonfig/v1/image_tag_mirror_set.h>
#include <occonfig/v1/infrastructure.h>
#include <occonfig/v1/ingress.h>
#include <occonfig/v1/insights_data_gather.h>
#include <occonfig/v1/network.h>
#include <occonfig/v1/node.h>
#include <occonfig/v1/oauth.h>
#include <occonfig/v1/operator_hub.h>
#include <occonfig/v1/project.h>
#include <occonfig/v1/proxy.h>
#include <occonfig/v1/scheduler.h>
#include <occonfig/v1alpha1/backup.h>
#include <occonfig/v1alpha1/cluster_image_policy.h>
#include <occonfig/v1alpha1/cluster_monitoring.h>
#include <occonfig/v1alpha1/crio_credential_provider_config.h>
#include <occonfig/v1alpha1/image_policy.h>
#include <occonfig/v1alpha1/insights_data_gather.h>
#include <occonfig/v1alpha1/pki.h>
#include <occonfig/v1alpha2/insights_data_gather.h>
#include <occonfig/validate.h>
#include <occonfig/value.h>
#include <occonfig/watch.h>

#include "frozen.h"

SIGNATURE(occonfig_abi_level_2, void (void));
FIRST(occonfig_packs, len, size_t);
NEXT(occonfig_packs, len, items, const occonfig_pack *const *);
SEALED(occonfig_packs, size_t len; const occonfig_pack *const * items;);
SIGNATURE(occonfig_pack_detect, const char *(const char *, size_t));
SIGNATURE(occonfig_pack_new, occonfig_code (occonfig_pack **, const char *, const occonfig_strings *, occonfig_error **));
SIGNATURE(occonfig_pack_offer, occonfig_code (size_t *, occonfig_pack *, const char *, uint64_t, occonfig_error **));
SIGNATURE(occonfig_pack_add, occonfig_code (occonfig_pack *, const char *, size_t, occonfig_error **));
SIGNATURE(occonfig_pack_fault, occonfig_code (occonfig_pack *, const char *, occonfig_error **));
SIGNATURE(occonfig_pack_free, void (occonfig_pack *));
SIGNATURE(occonfig_object_has, bool (const occonfig_object *, const char *, const char *));
SIGNATURE(occonfig_object_unlisted_mismatches, size_t (const occonfig_object *));
SIGNATURE(occonfig_object_redact, occonfig_code (const occonfig_object **, const occonfig_object *, occonfig_error **));
SIGNATURE(occonfig_objects_to_list, occonfig_code (const occonfig_object **, const occonfig_objects *, occonfig_error **));
NUMBER(OCCONFIG_LOG_WARNING, 1);
NUMBER(OCCONFIG_LOG_INFO, 2);
NUMBER(OCCONFIG_LOG_DEBUG, 3);
SIGNATURE(occonfig_log_fn, void (*)(occonfig_log_level, const char *, void *));
NUMBER(OCCONFIG_PATCH_MERGE, 0);
NUMBER(OCCONFIG_PATCH_JSON, 1);
NUMBER(OCCONFIG_PATCH_STRATEGIC, 2);
NUMBER(OCCONFIG_PROPAGATION_BACKGROUND, 0);
NUMBER(OCCONFIG_PROPAGATION_FOREGROUND, 1);
NUMBER(OCCONFIG_PROPAGATION_ORPHAN, 2);
NEXT(occonfig_request_options, dry_run, if_uid, const char *);
NEXT(occonfig_request_options, if_uid, if_resource_version, const char *);
NEXT(occonfig_request_options, if_resource_version, propagation, occonfig_propagation);
NEXT(occonfig_request_options, propagation, patch_type, occonfig_patch_type);
NEXT(occonfig_request_options, patch_type, strict, bool);
SIGNATURE(occonfig_reader_server, const char *(const occonfig_reader *));
SIGNATURE(occonfig_reader_set_log, void (occonfig_reader *, occonfig_log_level, occonfig_log_fn, void *));
SIGNATURE(occonfig_reader_post, occonfig_code (const occonfig_object **, occonfig_reader *, const char *, const char *, const char *, const char *, const occonfig_object *, const occonfig_request_options *, occonfig_error **));
NEXT(occonfig_archive_options, groups, packs, const occonfig_packs *);
NEXT(occonfig_archive_summary, warnings, captured, int64_t);
NEXT(occonfig_archive_summary, captured, contents, const occonfig_objects *);
SIGNATURE(occonfig_archive_check, occonfig_code (const occonfig_reader *, const char *, const char *, occonfig_error **));
SIGNATURE(occonfig_schema_options_detect, occonfig_code (occonfig_schema_options *, struct occonfig_reader *, occonfig_error **));
FIRST(occonfig_comparison_difference, raw, const occonfig_value *);
NEXT(occonfig_comparison_difference, raw, kind, const char *);
NEXT(occonfig_comparison_difference, kind, name, const char *);
NEXT(occonfig_comparison_difference, name, namespace_, const char *);
NEXT(occonfig_comparison_difference, namespace_, field, const char *);
NEXT(occonfig_comparison_difference, field, from, const occonfig_value *);
NEXT(occonfig_comparison_difference, from, to, const occonfig_value *);
FIRST(occonfig_comparison_differences, len, size_t);
NEXT(occonfig_comparison_differences, len, items, const occonfig_comparison_difference *const *);
SEALED(occonfig_comparison_differences, size_t len; const occonfig_comparison_difference *const * items;);
FIRST(occonfig_comparison, raw, const occonfig_value *);
NEXT(occonfig_comparison, raw, differences, const occonfig_comparison_differences *);
NEXT(occonfig_comparison, differences, not_compared, const occonfig_strings *);
FIRST(occonfig_compare_options, size, size_t);
NEXT(occonfig_compare_options, size, schema, const occonfig_schema *);
NEXT(occonfig_compare_options, schema, status, bool);
SIGNATURE(occonfig_compare, occonfig_code (const occonfig_comparison **, occonfig_reader *, occonfig_reader *, const occonfig_compare_options *, occonfig_error **));
SIGNATURE(occonfig_comparison_free, void (const occonfig_comparison *));
NEXT(occonfig_tls, strict, all_groups, const occonfig_strings *);
NEXT(occonfig_watch_options, silence_ms, fill_timeout_ms, int64_t);
FIRST(occonfig_work, loop, occonfig_loop *);
NEXT(occonfig_work, loop, reader, occonfig_reader *);
NEXT(occonfig_work, reader, key, const char *);
NEXT(occonfig_work, key, namespace_, const char *);
NEXT(occonfig_work, namespace_, name, const char *);
NEXT(occonfig_work, name, failures, size_t);
NEXT(occonfig_work, failures, now, int64_t);
SIGNATURE(occonfig_reconcile_fn, occonfig_code (*)(const occonfig_work *, void *, occonfig_error **));
SIGNATURE(occonfig_clock_fn, int64_t (*)(void *));
FIRST(occonfig_loop_options, size, size_t);
NEXT(occonfig_loop_options, size, name, const char *);
NEXT(occonfig_loop_options, name, reconcile, occonfig_reconcile_fn);
NEXT(occonfig_loop_options, reconcile, data, void *);
NEXT(occonfig_loop_options, data, needs, const occonfig_need *);
NEXT(occonfig_loop_options, needs, need_count, size_t);
NEXT(occonfig_loop_options, need_count, resync_ms, int64_t);
NEXT(occonfig_loop_options, resync_ms, first_backoff_ms, int64_t);
NEXT(occonfig_loop_options, first_backoff_ms, max_backoff_ms, int64_t);
NEXT(occonfig_loop_options, max_backoff_ms, clock, occonfig_clock_fn);
SIGNATURE(occonfig_loop_new, occonfig_code (occonfig_loop **, occonfig_reader *, const occonfig_loop_options *, occonfig_error **));
SIGNATURE(occonfig_loop_free, void (occonfig_loop *));
SIGNATURE(occonfig_loop_map_fn, occonfig_code (*)(occonfig_loop *, const occonfig_object *, const occonfig_object *, void *, occonfig_error **));
FIRST(occonfig_loop_watch_options, size, size_t);
NEXT(occonfig_loop_watch_options, size, namespace_, const char *);
NEXT(occonfig_loop_watch_options, namespace_, label_selector, const char *);
NEXT(occonfig_loop_watch_options, label_selector, field_selector, const char *);
NEXT(occonfig_loop_watch_options, field_selector, key, const char *);
NEXT(occonfig_loop_watch_options, key, owner_kind, const char *);
NEXT(occonfig_loop_watch_options, owner_kind, map, occonfig_loop_map_fn);
NEXT(occonfig_loop_watch_options, map, poll_interval_ms, int64_t);
NEXT(occonfig_loop_watch_options, poll_interval_ms, fill_timeout_ms, int64_t);
NEXT(occonfig_loop_watch_options, fill_timeout_ms, optional, bool);
SIGNATURE(occonfig_loop_watch, occonfig_code (occonfig_watch **, occonfig_loop *, const char *, const char *, const char *, const occonfig_loop_watch_options *, occonfig_error **));
SIGNATURE(occonfig_feature_gates_fn, bool (*)(const occonfig_features *, const occonfig_features *, void *));
SIGNATURE(occonfig_tls_fn, bool (*)(const occonfig_tls *, const occonfig_tls *, void *));
SIGNATURE(occonfig_loop_watch_feature_gates, occonfig_code (occonfig_loop *, const char *, occonfig_feature_gates_fn, occonfig_error **));
SIGNATURE(occonfig_loop_watch_tls, occonfig_code (occonfig_loop *, const occonfig_tls_options *, occonfig_tls_fn, occonfig_error **));
SIGNATURE(occonfig_loop_enqueue, occonfig_code (occonfig_loop *, const char *, int64_t, occonfig_error **));
SIGNATURE(occonfig_loop_fd, int (const occonfig_loop *));
SIGNATURE(occonfig_loop_dispatch, occonfig_code (occonfig_loop *, occonfig_error **));
SIGNATURE(occonfig_loop_run, occonfig_code (occonfig_loop *, occonfig_error **));
SIGNATURE(occonfig_loop_stop, void (occonfig_loop *));
SIGNATURE(occonfig_loop_is_filled, bool (const occonfig_loop *));
SIGNATURE(occonfig_loop_check, occonfig_code (occonfig_loop *, occonfig_error **));
SIGNATURE(occonfig_loop_needs, const occonfig_need *(size_t *, const occonfig_loop *));
FIRST(occonfig_election_options, size, size_t);
NEXT(occonfig_election_options, size, namespace_, const char *);
NEXT(occonfig_election_options, namespace_, identity, const char *);
NEXT(occonfig_election_options, identity, lease_ms, int64_t);
NEXT(occonfig_election_options, lease_ms, renew_ms, int64_t);
NEXT(occonfig_election_options, renew_ms, retry_ms, int64_t);
SIGNATURE(occonfig_loop_elect, occonfig_code (occonfig_loop *, const char *, const occonfig_election_options *, occonfig_error **));
SIGNATURE(occonfig_loop_is_leader, bool (const occonfig_loop *));
NUMBER(OCCONFIG_EVENT_NORMAL, 0);
NUMBER(OCCONFIG_EVENT_WARNING, 1);
SIGNATURE(occonfig_loop_event, void (occonfig_loop *, const occonfig_object *, occonfig_event_type, const char *, const char *, ...));
SIGNATURE(occonfig_pod_belongs_to_node, bool (const occonfig_object *));
SIGNATURE(occonfig_pod_evict, occonfig_code (occonfig_reader *, const occonfig_object *, occonfig_error **));
NEXT(occonfig_fake_options, now, admission, bool);
NEXT(occonfig_inject_options, message, user, const char *);
NEXT(occonfig_inject_options, user, user_group, const char *);
NEXT(occonfig_inject_options, user_group, group, const char *);
NEXT(occonfig_inject_options, group, namespace_, const char *);
SIGNATURE(occonfig_object_format, occonfig_code (const occonfig_object **, occonfig_error **, const char *, ...));
FIRST(occonfig_http_request, size, size_t);
NEXT(occonfig_http_request, size, method, const char *);
NEXT(occonfig_http_request, method, target, const char *);
NEXT(occonfig_http_request, target, headers, const occonfig_strings *);
NEXT(occonfig_http_request, headers, body, const char *);
NEXT(occonfig_http_request, body, body_len, size_t);
NEXT(occonfig_http_request, body_len, user, const char *);
NEXT(occonfig_http_request, user, groups, const occonfig_strings *);
NEXT(occonfig_http_request, groups, read_only, bool);
FIRST(occonfig_http_response, status, int);
NEXT(occonfig_http_response, status, headers, const occonfig_strings *);
NEXT(occonfig_http_response, headers, body, const char *);
NEXT(occonfig_http_response, body, body_len, size_t);
NEXT(occonfig_http_response, body_len, is_watch, bool);
SIGNATURE(occonfig_fake_respond, occonfig_code (occonfig_http_response **, occonfig_fake *, const occonfig_http_request *, occonfig_error **));
SIGNATURE(occonfig_http_response_next, occonfig_code (const char **, size_t *, occonfig_http_response *, int, occonfig_error **));
SIGNATURE(occonfig_http_response_free, void (occonfig_http_response *));
SIGNATURE(occonfig_jsonpath_format, occonfig_code (char **, size_t *, const occonfig_object *, const char *, occonfig_error **));
SIGNATURE(occonfig_jsonpath_values, occonfig_code (const occonfig_object **, const occonfig_object *, const char *, occonfig_error **));
NEXT(occonfig_kube_options, interactive, kubeconfig_text, const char *);
NEXT(occonfig_kube_options, kubeconfig_text, server, const char *);
NEXT(occonfig_kube_options, server, tls_server_name, const char *);
NEXT(occonfig_kube_options, tls_server_name, token, const char *);
NEXT(occonfig_kube_options, token, token_file, const char *);
NEXT(occonfig_kube_options, token_file, ca, const char *);
NEXT(occonfig_kube_options, ca, ca_file, const char *);
SIGNATURE(occonfig_kube_is_in_pod, bool (const occonfig_reader *));
FIRST(occonfig_manifest_files, paths, const occonfig_strings *);
NEXT(occonfig_manifest_files, paths, faults, const occonfig_strings *);
SIGNATURE(occonfig_manifest_files_find, occonfig_code (const occonfig_manifest_files **, const char *, const occonfig_strings *, occonfig_error **));
SIGNATURE(occonfig_manifest_files_free, void (const occonfig_manifest_files *));
SIGNATURE(occonfig_manifest_files_match, bool (const char *, const occonfig_strings *));
FIRST(occonfig_manifest, object, const occonfig_object *);
NEXT(occonfig_manifest, object, item, const char *);
NEXT(occonfig_manifest, item, nested, bool);
NEXT(occonfig_manifest, nested, masked, bool);
NEXT(occonfig_manifest, masked, bears_on_others, bool);
FIRST(occonfig_manifests, documents, size_t);
NEXT(occonfig_manifests, documents, skipped, size_t);
NEXT(occonfig_manifests, skipped, warnings, const occonfig_strings *);
NEXT(occonfig_manifests, warnings, len, size_t);
NEXT(occonfig_manifests, len, items, const occonfig_manifest *const *);
FIRST(occonfig_manifest_options, size, size_t);
NEXT(occonfig_manifest_options, size, file, const char *);
NEXT(occonfig_manifest_options, file, schema, const occonfig_schema *);
NEXT(occonfig_manifest_options, schema, found, bool);
NEXT(occonfig_manifest_options, found, nested, bool);
SIGNATURE(occonfig_manifests_parse, occonfig_code (const occonfig_manifests **, const char *, size_t, const occonfig_manifest_options *, occonfig_error **));
SIGNATURE(occonfig_manifests_free, void (const occonfig_manifests *));
SIGNATURE(occonfig_object_is_deleting, bool (const occonfig_object *));
SIGNATURE(occonfig_object_has_finalizer, bool (const occonfig_object *, const char *));
SIGNATURE(occonfig_object_add_finalizer, occonfig_code (const occonfig_object **, const occonfig_object *, const char *, occonfig_error **));
SIGNATURE(occonfig_object_remove_finalizer, occonfig_code (const occonfig_object **, const occonfig_object *, const char *, occonfig_error **));
SIGNATURE(occonfig_object_has_owner, bool (const occonfig_object *, const occonfig_object *));
SIGNATURE(occonfig_object_add_owner, occonfig_code (const occonfig_object **, const occonfig_object *, const occonfig_object *, bool, occonfig_error **));
SIGNATURE(occonfig_object_remove_owner, occonfig_code (const occonfig_object **, const occonfig_object *, const occonfig_object *, occonfig_error **));
FIRST(occonfig_mirror_entry, kind, const char *);
NEXT(occonfig_mirror_entry, kind, name, const char *);
NEXT(occonfig_mirror_entry, name, field, const char *);
NEXT(occonfig_mirror_entry, field, scope, const char *);
FIRST(occonfig_mirror_candidate, reference, const char *);
NEXT(occonfig_mirror_candidate, reference, given_by, const occonfig_mirror_entry *);
NEXT(occonfig_mirror_candidate, given_by, blocked_by, const occonfig_mirror_entry *);
FIRST(occonfig_mirror_candidates, len, size_t);
NEXT(occonfig_mirror_candidates, len, items, const occonfig_mirror_candidate *const *);
SEALED(occonfig_mirror_candidates, size_t len; const occonfig_mirror_candidate *const * items;);
FIRST(occonfig_mirrors, raw, const occonfig_value *);
NEXT(occonfig_mirrors, raw, image, const char *);
NEXT(occonfig_mirrors, image, sources, const occonfig_strings *);
NEXT(occonfig_mirrors, sources, decided_by, const occonfig_mirror_entry *);
NEXT(occonfig_mirrors, decided_by, candidates, const occonfig_mirror_candidates *);
NEXT(occonfig_mirrors, candidates, warnings, const occonfig_strings *);
SIGNATURE(occonfig_mirrors_of, occonfig_code (const occonfig_mirrors **, const occonfig_objects *, const char *, occonfig_error **));
SIGNATURE(occonfig_mirrors_read, occonfig_code (const occonfig_mirrors **, occonfig_reader *, const char *, occonfig_error **));
SIGNATURE(occonfig_mirrors_free, void (const occonfig_mirrors *));
FIRST(occonfig_report_options, size, size_t);
NEXT(occonfig_report_options, size, reason, const char *);
NEXT(occonfig_report_options, reason, inertia_ms, int64_t);
NEXT(occonfig_report_options, inertia_ms, field_manager, const char *);
NEXT(occonfig_report_options, field_manager, remove, const occonfig_strings *);
SIGNATURE(occonfig_operator_report_with, occonfig_code (const occonfig_object **, occonfig_reader *, const occonfig_object *, occonfig_sync, const char *, int64_t, const occonfig_report_options *, occonfig_error **));
SIGNATURE(occonfig_proxy_for, occonfig_code (const char **, const occonfig_proxy *, const char *, occonfig_error **));
FIRST(occonfig_reference_options, size, size_t);
NEXT(occonfig_reference_options, size, follow, const occonfig_work *);
SIGNATURE(occonfig_trusted_ca_read, occonfig_code (char **, size_t *, occonfig_reader *, const occonfig_object *, const occonfig_reference_options *, occonfig_error **));
SIGNATURE(occonfig_cloud_config_read, occonfig_code (char **, size_t *, occonfig_reader *, const occonfig_object *, const occonfig_reference_options *, occonfig_error **));
SIGNATURE(occonfig_secret_read, occonfig_code (char **, size_t *, occonfig_reader *, const char *, const char *, const char *, const occonfig_reference_options *, occonfig_error **));
NEXT(occonfig_render_options, ingress_vip, release, const char *);
FIRST(occonfig_time_text, text, char[40]);
SIGNATURE(occonfig_time_format, const char *(occonfig_time_text *, int64_t));
SIGNATURE(occonfig_time_format_micro, const char *(occonfig_time_text *, int64_t));
NEXT(occonfig_status, missing, progressing, const occonfig_strings *);
FIRST(occonfig_table_options, size, size_t);
NEXT(occonfig_table_options, size, now, int64_t);
SIGNATURE(occonfig_table_of, occonfig_code (const occonfig_object **, const occonfig_object *, const occonfig_table_options *, occonfig_error **));
NEXT(occonfig_update, risks, unlisted_risks, size_t);
SIGNATURE(occonfig_updates_offered, occonfig_code (const occonfig_updates **, const occonfig_object *, occonfig_error **));
NUMBER(OCCONFIG_REQUEST_APPLY, 4);
NUMBER(OCCONFIG_REQUEST_DELETE, 5);
NUMBER(OCCONFIG_REQUEST_NESTED, 6);
NUMBER(OCCONFIG_DEPTH_SCHEMA, 0);
NUMBER(OCCONFIG_DEPTH_ADMISSION, 1);
NUMBER(OCCONFIG_DEPTH_OPERATOR, 2);
NEXT(occonfig_validate_options, allow_unknown_fields, state, const occonfig_objects *);
NEXT(occonfig_validate_options, state, together, const occonfig_objects *);
NEXT(occonfig_validate_options, together, field_manager, const char *);
NEXT(occonfig_validate_options, field_manager, depth, occonfig_depth);
NEXT(occonfig_validate_options, depth, warn_deeper, bool);
NEXT(occonfig_validate_options, warn_deeper, force, bool);
NEXT(occonfig_validate_options, force, allow_templates, bool);
NEXT(occonfig_validate_options, allow_templates, allow_masked, bool);
NEXT(occonfig_cause, column, depth, occonfig_depth);
NEXT(occonfig_cause, depth, refused, bool);
NEXT(occonfig_verdict, object, unlisted_causes, size_t);
NEXT(occonfig_verdict, unlisted_causes, unlisted_warnings, size_t);
NEXT(occonfig_verdict, unlisted_warnings, unlisted_not_checked, size_t);
SIGNATURE(occonfig_validate_against, occonfig_code (const occonfig_verdict **, const occonfig_schema *, const occonfig_object *, struct occonfig_reader *, const occonfig_validate_options *, occonfig_error **));
NEXT(occonfig_operand_step, keep, adopt, const occonfig_operand_resources *);
SIGNATURE(occonfig_operand_plan_uninstall, occonfig_code (const occonfig_operand_plan **, occonfig_reader *, const occonfig_object *, occonfig_error **));
NEXT(occonfig_operand_status, resources, uninstalling, bool);
FIRST(occonfig_server_options, size, size_t);
NEXT(occonfig_server_options, size, port, int);
NEXT(occonfig_server_options, port, read_only, bool);
SIGNATURE(occonfig_server_open, occonfig_code (occonfig_server **, occonfig_fake *, const occonfig_server_options *, occonfig_error **));
SIGNATURE(occonfig_server_close, void (occonfig_server *));
SIGNATURE(occonfig_server_url, const char *(const occonfig_server *));
SIGNATURE(occonfig_server_write_kubeconfig, occonfig_code (occonfig_server *, const char *, const char *, const occonfig_fake_open_options *, occonfig_error **));
TEXT(OCCONFIG_V1_CLUSTER_STATUS_CONDITION_TYPE_AVAILABLE, "Available");
TEXT(OCCONFIG_V1_CLUSTER_STATUS_CONDITION_TYPE_DEGRADED, "Degraded");
TEXT(OCCONFIG_V1_CLUSTER_STATUS_CONDITION_TYPE_EVALUATION_CONDITIONS_DETECTED, "EvaluationConditionsDetected");
TEXT(OCCONFIG_V1_CLUSTER_STATUS_CONDITION_TYPE_PROGRESSING, "Progressing");
TEXT(OCCONFIG_V1_CLUSTER_STATUS_CONDITION_TYPE_RETRIEVED_UPDATES, "RetrievedUpdates");
TEXT(OCCONFIG_V1_CLUSTER_STATUS_CONDITION_TYPE_UPGRADEABLE, "Upgradeable");
TEXT(OCCONFIG_V1_CONDITION_STATUS_FALSE, "False");
TEXT(OCCONFIG_V1_CONDITION_STATUS_TRUE, "True");
TEXT(OCCONFIG_V1_CONDITION_STATUS_UNKNOWN, "Unknown");
TEXT(OCCONFIG_V1_IBMCLOUD_PROVIDER_TYPE_CLASSIC, "Classic");
TEXT(OCCONFIG_V1_IBMCLOUD_PROVIDER_TYPE_UPI, "UPI");
TEXT(OCCONFIG_V1_IBMCLOUD_PROVIDER_TYPE_VPC, "VPC");
TEXT(OCCONFIG_V1_IDENTITY_PROVIDER_TYPE_BASIC_AUTH, "BasicAuth");
TEXT(OCCONFIG_V1_IDENTITY_PROVIDER_TYPE_GITHUB, "GitHub");
TEXT(OCCONFIG_V1_IDENTITY_PROVIDER_TYPE_GITLAB, "GitLab");
TEXT(OCCONFIG_V1_IDENTITY_PROVIDER_TYPE_GOOGLE, "Google");
TEXT(OCCONFIG_V1_IDENTITY_PROVIDER_TYPE_HTPASSWD, "HTPasswd");
TEXT(OCCONFIG_V1_IDENTITY_PROVIDER_TYPE_KEYSTONE, "Keystone");
TEXT(OCCONFIG_V1_IDENTITY_PROVIDER_TYPE_LDAP, "LDAP");
TEXT(OCCONFIG_V1_IDENTITY_PROVIDER_TYPE_OPENID, "OpenID");
TEXT(OCCONFIG_V1_IDENTITY_PROVIDER_TYPE_REQUEST_HEADER, "RequestHeader");
TEXT(OCCONFIG_V1_MAPPING_METHOD_TYPE_ADD, "add");
TEXT(OCCONFIG_V1_MAPPING_METHOD_TYPE_CLAIM, "claim");
TEXT(OCCONFIG_V1_MAPPING_METHOD_TYPE_LOOKUP, "lookup");
TEXT(OCCONFIG_V1_UPDATE_STATE_COMPLETED, "Completed");
TEXT(OCCONFIG_V1_UPDATE_STATE_PARTIAL, "Partial");
PAST_PADDING(occonfig_request_options, if_uid);
PAST_PADDING(occonfig_archive_options, packs);
PAST_PADDING(occonfig_watch_options, fill_timeout_ms);
PAST_PADDING(occonfig_fake_options, admission);
PAST_PADDING(occonfig_inject_options, user);
PAST_PADDING(occonfig_kube_options, kubeconfig_text);
PAST_PADDING(occonfig_render_options, release);
PAST_PADDING(occonfig_validate_options, state);
