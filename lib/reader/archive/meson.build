compact_sources += files(
  'archive.c',
  'capture.c',
  'disk.c',
  'files.c',
  'layout.c',
  'pack.c',
  'pack_scan.c',
  'scan.c',
)
