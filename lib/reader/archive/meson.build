lib_sources += files(
  'archive.c',
  'layout.c',
  'resources.c',
  'scan.c',
  'selector.c',
  'serve.c',
  'store.c',
)
