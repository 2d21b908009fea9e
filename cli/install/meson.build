cli_sources += files('diff.c', 'directory.c', 'group.c', 'render.c')
