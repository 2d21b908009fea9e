compact_sources += files('against.c', 'detect.c')
