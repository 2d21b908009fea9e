lib_sources += files('cursor.c', 'platform.c', 'task.c')
