cli_sources += files('columns.c', 'get.c', 'group.c', 'source.c')
