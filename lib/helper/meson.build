lib_sources += files(
  'cursor.c',
  'task.c',
)
