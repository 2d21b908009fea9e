lib_sources += files(
  'arena.c',
  'buffer.c',
  'common.c',
  'error.c',
  'file.c',
  'log.c',
  'number.c',
  'suggest.c',
  'text.c',
  'walk.c',
)
