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

ssl = dependency('openssl', version: '>=3.0', method: 'pkg-config', required: false)
if ssl.found()
  test('openssl', executable('test-openssl', 'openssl.c', dependencies: [test_dep, ssl]), timeout: 300)
endif
