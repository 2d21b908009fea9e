lib_sources += files(
  'operator.c',
)
