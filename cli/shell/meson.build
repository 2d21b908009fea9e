cli_sources += files('complete.c', 'completion.c', 'describe.c', 'group.c')

# Each script is installed for its shell, and built into `occonfig completion`.
scripts = configuration_data()
foreach shell, path : {
  'bash': ['bash-completion/completions', 'occonfig'],
  'zsh': [get_option('zsh_completions'), '_occonfig'],
}
  script = 'occonfig.' + shell
  install_data(script, install_dir: get_option('datadir') / path[0], rename: path[1])
  text = import('fs').read(script).replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n')
  scripts.set('CLI_@0@_SCRIPT'.format(shell.to_upper()), '"' + text + '"')
endforeach
configure_file(output: 'scripts.h', configuration: scripts)
