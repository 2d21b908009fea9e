cli_sources += files(
  'group.c',
  'owned_apis.c',
  'status.c',
  'updates.c',
  'upgrade.c',
  'vips.c',
)
