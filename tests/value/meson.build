suites += {'value': files('values.c')}
