suites += {'validate': files('advice.c', 'answers.c', 'calls.c', 'scale.c', 'sources.c', 'verdicts.c')}
