lib_sources += files(
  'compare.c',
  'eval.c',
  'library/conversions.c',
  'library/lists.c',
  'library/measures.c',
  'library/network.c',
  'library/operators.c',
  'library/optionals.c',
  'library/patterns.c',
  'library/strings.c',
  'library/time.c',
  'loops.c',
  'value.c',
)

# These run once for a rule, or seldom.
compact_sources += files(
  'build.c',
  'check/check.c',
  'check/literals.c',
  'check/overloads.c',
  'check/types.c',
  'lexer.c',
  'library/print.c',
  'parse.c',
)
