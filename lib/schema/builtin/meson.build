compact_sources += files(
  'crd.c',
  'explain.c',
  'facts.c',
  'generated/facts.c',
  'generated/tables.c',
  'variant.c',
)
