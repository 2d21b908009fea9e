compact_sources += files(
  'cells.c',
  'columns.c',
  'pod.c',
  'table.c',
)
