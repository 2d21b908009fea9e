suites += {'core': files('errors.c', 'files.c', 'objects.c', 'scalars.c', 'values.c')}
