lib_sources += files()
