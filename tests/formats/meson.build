suites += {'formats': files('image.c', 'ldap.c', 'scalars.c', 'semver.c')}
