suites += {
  'admission': files(
    'admission.c',
    'api_server.c',
    'authentication.c',
    'feature_gate.c',
    'identity_provider.c',
    'image.c',
    'needs.c',
    'network.c',
    'node.c',
    'oauth.c',
    'project.c',
    'proxy.c',
    'reviews.c',
    'scheduler.c',
  ),
}
