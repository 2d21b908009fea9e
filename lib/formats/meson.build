lib_sources += files(
  'base64.c',
  'checks.c',
  'cipher.c',
  'image.c',
  'ip.c',
  'ldap.c',
  'proxy_bypass.c',
  'quantity.c',
  'scalar.c',
  'semver.c',
  'time.c',
  'url.c',
)
