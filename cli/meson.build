cli_sources = files('args.c', 'help.c', 'input.c', 'main.c', 'output.c', 'result.c', 'table.c')
cli_dependencies = [occonfig_dep, json_c, threads]
cli_arguments = []
cli_sources += files('packed.c', 'paths.c')
if libarchive.found()
  cli_sources += files('libarchive.c')
  cli_dependencies += [libarchive.partial_dependency(compile_args: true), dependency('dl')]
  cli_arguments += '-DCLI_HAS_LIBARCHIVE'
endif
if curl.found()
  cli_dependencies += occonfig_kube_dep
  cli_arguments += '-DCLI_HAS_KUBE'
endif
if crypto.found()
  cli_dependencies += occonfig_operand_dep
  cli_arguments += '-DCLI_HAS_OPERAND'
endif
if has_serve
  cli_dependencies += occonfig_serve_dep
  cli_arguments += '-DCLI_HAS_SERVE'
endif

# A folder for each heading of the help.
subdir('cluster')
subdir('lifecycle')
subdir('objects')
subdir('validate')
subdir('access')
subdir('install')
subdir('operators')
subdir('testing')
subdir('shell')

# Relative where it can be, so that an installed tree can be moved.
cli_rpath = get_option('prefix') / get_option('libdir')
if not get_option('bindir').startswith('/')
  cli_rpath = '$ORIGIN'
  foreach step : get_option('bindir').split('/')
    cli_rpath = cli_rpath / '..'
  endforeach
  cli_rpath = cli_rpath / get_option('libdir')
endif

occonfig_cli = executable(
  'occonfig',
  cli_sources,
  c_args: cli_arguments,
  dependencies: cli_dependencies,
  install: true,
  install_rpath: get_option('rpath') ? cli_rpath : '',
)
install_man('manual/occonfig.1')
