lib_sources += files(
  'builder.c',
  'compare.c',
  'graft.c',
  'jsonpath.c',
  'map.c',
  'patch.c',
  'pointer.c',
  'value.c',
)
