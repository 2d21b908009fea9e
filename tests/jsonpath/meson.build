suites += {'jsonpath': files('parse.c')}
