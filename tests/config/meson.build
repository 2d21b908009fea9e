suites += {
  'config': files(
    'cluster.c',
    'condition.c',
    'feature.c',
    'owned_apis.c',
    'platform.c',
    'proxy.c',
    'semver.c',
    'status.c',
    'tls.c',
    'topology.c',
    'updates.c',
    'upgrade.c',
  ),
}
