lib_sources += files(
  'condition.c',
  'feature.c',
  'no_proxy.c',
  'platform.c',
  'proxy.c',
  'revision.c',
  'tls.c',
  'topology.c',
  'version.c',
)
