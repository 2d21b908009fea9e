suites += {'access': files('archive.c', 'rbac.c', 'support.c')}
