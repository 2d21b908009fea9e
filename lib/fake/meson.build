lib_sources += files(
  'admit.c',
  'calls.c',
  'events.c',
  'fake.c',
  'gate.c',
  'inject.c',
  'seed.c',
  'wire/protobuf.c',
  'write.c',
)
