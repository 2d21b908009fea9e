suites += {'render': files('cluster.c', 'faults.c', 'release.c', 'support.c', 'values.c')}

if curl.found()
  executable('fallback-probe', 'fallback_probe.c', dependencies: [occonfig_dep, occonfig_kube_dep])
endif
