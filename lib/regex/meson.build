lib_sources += files(
  'class.c',
  'compile.c',
  'match.c',
  'parse.c',
  'unicode.c',
)
