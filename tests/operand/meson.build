if crypto.found()
  operand_tests = executable(
    'test-operand',
    files('api.c', 'route.c'),
    objects: [
      libocconfig_operand.extract_all_objects(recursive: true),
      libocconfig_kube.extract_all_objects(recursive: true),
    ],
    dependencies: [test_dep, curl, crypto],
  )
  test('operand', operand_tests, timeout: 300)
endif
