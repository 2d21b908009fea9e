cli_sources += files('convert.c', 'group.c')
