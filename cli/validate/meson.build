cli_sources += files(
  'batch.c',
  'crds.c',
  'group.c',
  'olds.c',
  'packed.c',
  'sarif.c',
  'schema.c',
  'text.c',
  'validate.c',
)
