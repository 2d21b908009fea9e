lib_sources += files('compare.c', 'fields.c')
