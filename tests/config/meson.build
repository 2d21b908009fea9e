suites += {
  'config': files(
    'cluster.c',
    'condition.c',
    'feature.c',
    'mirrors.c',
    'platform.c',
    'proxy.c',
    'tls.c',
    'topology.c',
  ),
}
