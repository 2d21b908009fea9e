lib_sources += files(
  'base64.c',
  'checks.c',
  'ip.c',
  'quantity.c',
  'scalar.c',
  'semver.c',
  'time.c',
  'url.c',
)
