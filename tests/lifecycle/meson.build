suites += {'lifecycle': files('offers.c', 'owned_apis.c', 'status.c', 'updates.c', 'upgrade.c')}
