compact_sources += files(
  'fold.c',
  'fold_upgradeable.c',
  'graph.c',
  'offers.c',
  'operator_list.c',
  'owned_apis.c',
  'risk.c',
  'status.c',
  'update_list.c',
  'updates.c',
  'upgrade.c',
)
