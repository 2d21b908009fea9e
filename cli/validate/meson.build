cli_sources += files(
  'batch.c',
  'crds.c',
  'crew.c',
  'group.c',
  'job.c',
  'olds.c',
  'packed.c',
  'report.c',
  'sarif.c',
  'schema.c',
  'text.c',
  'validate.c',
)
