lib_sources += files(
  'fold.c',
  'fold_upgradeable.c',
  'graph.c',
  'operator_list.c',
  'owned_apis.c',
  'risk.c',
  'status.c',
  'updates.c',
  'upgrade.c',
)
