lib_sources += files(
  'hints.c',
  'lists.c',
  'metadata.c',
  'report.c',
  'rules.c',
  'scalars.c',
  'shape.c',
  'validate.c',
  'values.c',
)
