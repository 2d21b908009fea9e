suites += {'config': files('platform.c')}
