suites += {'reader': files('archive.c', 'base.c', 'pack.c', 'rbac.c', 'typed.c', 'watch.c') + reading_support}

# On the fake here; test_contract.py runs it on an archive and on a server.
if curl.found()
  test(
    'contract',
    executable(
      'contract',
      files('contract/contract.c', 'contract/reads.c', 'contract/rights.c', 'contract/writes.c'),
      reading_support,
      include_directories: include_directories('../support'),
      link_whole: test_support,
      dependencies: [occonfig_dep, occonfig_kube_dep, check],
    ),
  )
  executable('follow', 'follow.c', dependencies: [occonfig_dep, occonfig_kube_dep])
endif
