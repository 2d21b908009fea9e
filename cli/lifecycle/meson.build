cli_sources += files(
  'group.c',
  'mirrors.c',
  'owned_apis.c',
  'settings.c',
  'status.c',
  'updates.c',
  'upgrade.c',
  'vips.c',
)
