cli_sources += files(
  'columns.c',
  'custom_columns.c',
  'follow.c',
  'found.c',
  'get.c',
  'group.c',
  'namesakes.c',
  'printer.c',
  'query.c',
  'source.c',
)
