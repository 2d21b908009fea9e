lib_sources += files(
  'build.c',
  'generated/kinds.c',
  'generated/layouts.c',
  'generated/levels.c',
  'json_c.c',
  'kind.c',
  'make.c',
  'mismatch.c',
  'object.c',
  'parse.c',
  'typed.c',
  'view.c',
)
