compact_sources += files(
  'decode.c',
  'defaults.c',
  'generated/tables.c',
  'native.c',
  'openapi.c',
  'scalars.c',
  'strategic.c',
)
