lib_sources += files(
  'decode.c',
  'encode.c',
  'json_read.c',
  'json_write.c',
  'show.c',
  'yaml_anchors.c',
  'yaml_colons.c',
  'yaml_hint.c',
  'yaml_quirks.c',
  'yaml_read.c',
  'yaml_scalar.c',
  'yaml_write.c',
)
