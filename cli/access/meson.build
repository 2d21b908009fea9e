cli_sources += files('can_i.c', 'group.c', 'manifests.c', 'rbac.c', 'resource.c')
