suites += {'fake': files('fake.c') + reading_support}
