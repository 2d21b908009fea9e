compact_sources += files(
  'apply.c',
  'check.c',
  'compare.c',
  'fields.c',
  'kubectl.c',
  'managers.c',
  'merge.c',
  'typed.c',
)
