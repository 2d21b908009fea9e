compact_sources += files(
  'resources.c',
  'selector.c',
  'serve.c',
  'shelf.c',
  'store.c',
)
