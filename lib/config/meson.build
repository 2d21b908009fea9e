lib_sources += files('cursor.c', 'no_proxy.c', 'platform.c', 'task.c')
