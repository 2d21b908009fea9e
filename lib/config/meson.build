compact_sources += files(
  'condition.c',
  'feature.c',
  'mirror_table.c',
  'mirrors.c',
  'no_proxy.c',
  'platform.c',
  'proxy.c',
  'revision.c',
  'tls.c',
  'topology.c',
  'version.c',
)
