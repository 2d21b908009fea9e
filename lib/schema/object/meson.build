lib_sources += files(
  'json_c.c',
  'make.c',
  'object.c',
  'parse.c',
)
