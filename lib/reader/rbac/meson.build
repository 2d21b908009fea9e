compact_sources += files(
  'access.c',
  'decide.c',
  'policy.c',
  'preflight.c',
  'rights.c',
  'roles.c',
)
