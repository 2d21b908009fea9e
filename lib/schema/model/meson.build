lib_sources += files(
  'compiled.c',
  'crd.c',
  'export.c',
  'formats.c',
  'load.c',
  'metadata.c',
  'node.c',
  'openapi.c',
  'schema.c',
)
