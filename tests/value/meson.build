suites += {'value': files('json_patch.c', 'values.c')}
