cli_sources += files(
  'columns.c',
  'custom_columns.c',
  'diff.c',
  'follow.c',
  'found.c',
  'get.c',
  'group.c',
  'namesakes.c',
  'printer.c',
  'query.c',
  'sides.c',
  'source.c',
)
