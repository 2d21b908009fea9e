lib_sources += files(
  'archive.c',
  'layout.c',
  'scan.c',
)
