cli_sources += files('group.c')
if crypto.found()
  cli_sources += files('operand.c')
endif
