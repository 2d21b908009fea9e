cli_sources += files('can_i.c', 'group.c', 'rbac.c', 'resource.c')
