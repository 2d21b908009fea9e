suites += {'fake': files('fake.c', 'write.c') + reading_support}
