compact_sources += files('find.c', 'jsonpath.c', 'parse.c')
