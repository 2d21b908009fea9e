suites += {'base': files('errors.c', 'files.c')}
