suites += {'formats': files('scalars.c', 'semver.c')}
