lib_sources += files(
  'builder.c',
  'compare.c',
  'graft.c',
  'json_patch.c',
  'map.c',
  'patch.c',
  'pointer.c',
  'value.c',
)
