suites += {
  'config': files(
    'condition.c',
    'feature.c',
    'platform.c',
    'proxy.c',
    'semver.c',
    'tls.c',
    'topology.c',
  ),
}
