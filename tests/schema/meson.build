suites += {'schema': files('builtin.c', 'edit.c')}
