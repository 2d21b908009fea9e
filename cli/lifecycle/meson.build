cli_sources += files(
  'group.c',
  'vips.c',
)
