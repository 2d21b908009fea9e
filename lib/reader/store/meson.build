lib_sources += files(
  'resources.c',
  'selector.c',
  'serve.c',
  'store.c',
)
