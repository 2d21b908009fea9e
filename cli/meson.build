cli_sources = files('args.c', 'help.c', 'input.c', 'main.c', 'output.c', 'result.c', 'table.c')
cli_dependencies = [occonfig_dep, json_c, threads]
cli_arguments = []
if curl.found()
  cli_dependencies += occonfig_kube_dep
  cli_arguments += '-DCLI_HAS_KUBE'
endif
if crypto.found()
  cli_dependencies += occonfig_operand_dep
  cli_arguments += '-DCLI_HAS_OPERAND'
endif

# A folder for each heading of the help.
subdir('cluster')
subdir('lifecycle')
subdir('objects')
subdir('validate')
subdir('access')
subdir('install')
subdir('operators')

occonfig_cli = executable(
  'occonfig',
  cli_sources,
  c_args: cli_arguments,
  dependencies: cli_dependencies,
  install: true,
  install_rpath: '$ORIGIN' / '..' / get_option('libdir'),
)
