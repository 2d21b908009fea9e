libocconfig_serve = library(
  'occonfig-serve',
  files('certificate.c', 'connection.c', 'exchange.c', 'logins.c', 'server.c'),
  dependencies: [by_name['microhttpd'], by_name['gnutls'], threads],
  link_with: libocconfig,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'occonfig-serve.map',
  link_depends: 'occonfig-serve.map',
  install_rpath: sibling_rpath,
  kwargs: library_options,
)
occonfig_serve_dep = declare_dependency(link_with: libocconfig_serve, dependencies: occonfig_dep)
meson.override_dependency('occonfig-serve', occonfig_serve_dep)
pkgconfig.generate(
  libocconfig_serve,
  description: 'The fake cluster of occonfig behind HTTPS',
  requires: libocconfig,
)
