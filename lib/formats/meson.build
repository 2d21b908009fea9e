lib_sources += files(
  'checks.c',
  'ip.c',
  'quantity.c',
  'scalar.c',
  'time.c',
  'url.c',
)
