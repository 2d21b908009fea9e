suites += {
  'validate': files(
    'advice.c',
    'answers.c',
    'calls.c',
    'defaults.c',
    'scale.c',
    'sources.c',
    'verdicts.c',
  ),
}
