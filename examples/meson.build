executable('demo', 'demo.c', dependencies: occonfig_dep)

if curl.found()
  foreach name : ['machine-controller', 'openstack-vips']
    executable(name, name + '.c', dependencies: [occonfig_dep, occonfig_kube_dep])
  endforeach
  test(
    'machine-controller',
    executable(
      'machine-controller-test',
      'machine-controller-test.c',
      dependencies: [occonfig_dep, occonfig_kube_dep],
    ),
    args: meson.current_source_dir() / 'cluster',
  )
endif

subdir('operator')
