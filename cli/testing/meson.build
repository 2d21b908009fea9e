cli_sources += files('group.c', 'seed.c')
if has_serve
  cli_sources += files('child.c', 'fake.c', 'serve.c')
endif
