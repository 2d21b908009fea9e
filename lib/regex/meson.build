lib_sources += files(
  'match.c',
  'unicode.c',
)

# These run once for a pattern.
compact_sources += files(
  'class.c',
  'compile.c',
  'parse.c',
)
