operand_sources = files(
  'apply.c',
  'change.c',
  'checksum.c',
  'claim.c',
  'document.c',
  'fields.c',
  'inventory.c',
  'manifest.c',
  'plan.c',
  'preflight.c',
  'ready.c',
  'record.c',
  'removal.c',
  'route.c',
  'spec.c',
  'status.c',
  'step.c',
  'store.c',
  'users.c',
  'version.c',
  'wait.c',
  'write.c',
)
libocconfig_operand = library(
  'occonfig-operand',
  operand_sources,
  dependencies: [occonfig_kube_dep, crypto],
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'occonfig-operand.map',
  link_depends: 'occonfig-operand.map',
  install_rpath: sibling_rpath,
  kwargs: library_options,
)
occonfig_operand_dep = declare_dependency(
  link_with: libocconfig_operand,
  dependencies: occonfig_kube_dep,
)
meson.override_dependency('occonfig-operand', occonfig_operand_dep)
pkgconfig.generate(
  libocconfig_operand,
  description: 'Installs any version of an operand from its manifests',
  requires: [libocconfig, libocconfig_kube],
)
