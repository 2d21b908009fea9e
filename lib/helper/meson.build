compact_sources += files(
  'cursor.c',
  'index.c',
  'task.c',
)
