suites += {
  'controller': files(
    'address.c',
    'election.c',
    'events.c',
    'eviction.c',
    'harness.c',
    'loop.c',
    'metadata.c',
    'needs.c',
    'operator.c',
    'queue.c',
    'reference.c',
    'settings.c',
  ),
}
if curl.found()
  executable('candidate', 'candidate.c', dependencies: [occonfig_dep, occonfig_kube_dep, threads])
endif
