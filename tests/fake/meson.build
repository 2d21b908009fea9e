suites += {'fake': files('fake.c', 'wire.c', 'write.c') + reading_support}
