compact_sources += files(
  'check.c',
  'diff.c',
  'edit.c',
)
