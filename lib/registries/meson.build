compact_sources += files(
  'entries.c',
  'merge.c',
  'table.c',
)
