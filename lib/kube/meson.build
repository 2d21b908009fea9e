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

# `pkg-config --static libcurl` names a dozen libraries that few systems can link. Unless this build
# links them itself, occonfig-kube.pc therefore asks for -lcurl and not for that package.
kube_curl = curl
if curl.type_name() == 'pkgconfig' and not get_option('prefer_static')
  kube_curl = declare_dependency(
    compile_args: '-I' + curl.get_variable('includedir'),
    link_args: ['-L' + curl.get_variable('libdir'), '-lcurl'],
  )
endif

libocconfig_kube = library(
  'occonfig-kube',
  kube_sources,
  dependencies: [kube_curl, threads],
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
