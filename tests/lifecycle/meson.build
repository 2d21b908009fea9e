suites += {'lifecycle': files('owned_apis.c', 'status.c', 'updates.c', 'upgrade.c')}
