cli_sources += files('api_resources.c', 'convert.c', 'explain.c', 'group.c')
