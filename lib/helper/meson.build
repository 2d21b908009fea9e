lib_sources += files(
  'cursor.c',
  'index.c',
  'task.c',
)
