lib_sources += files(
  'condition.c',
  'cursor.c',
  'feature.c',
  'no_proxy.c',
  'operator.c',
  'platform.c',
  'proxy.c',
  'revision.c',
  'task.c',
  'tls.c',
  'topology.c',
  'version.c',
)
