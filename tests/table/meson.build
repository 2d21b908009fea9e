suites += {'table': files('table.c')}
