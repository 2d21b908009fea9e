compact_sources += files('compare.c', 'fields.c')
