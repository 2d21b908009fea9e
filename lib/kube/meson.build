kube_sources = files(
  'address.c',
  'bundle.c',
  'credentials.c',
  'endpoint.c',
  'exchange.c',
  'exec.c',
  'fetch.c',
  'http.c',
  'kubeconfig.c',
  'live.c',
  'open.c',
  'pem.c',
  'pool.c',
  'proxy.c',
  'settings.c',
  'sigpipe.c',
  'trust.c',
  'wire.c',
)

libocconfig_kube = library(
  'occonfig-kube',
  kube_sources,
  dependencies: [by_name['curl'], threads],
  link_with: libocconfig,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'occonfig-kube.map',
  link_depends: 'occonfig-kube.map',
  install_rpath: sibling_rpath,
  kwargs: library_options,
)
occonfig_kube_dep = declare_dependency(link_with: libocconfig_kube, dependencies: occonfig_dep)
meson.override_dependency('occonfig-kube', occonfig_kube_dep)
pkgconfig.generate(
  libocconfig_kube,
  description: 'The live cluster reader of occonfig',
  requires: libocconfig,
)
