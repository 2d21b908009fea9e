fault_sources = files(
  'admission.c',
  'arena.c',
  'cluster.c',
  'compare.c',
  'controller.c',
  'election.c',
  'helpers.c',
  'lists.c',
  'manifest.c',
  'objects.c',
  'render.c',
  'requests.c',
  'trial.c',
  'validate.c',
  'wire.c',
  'writes.c',
)
fault_objects = []
fault_dependencies = [test_dep, failing_allocator]
if crypto.found()
  fault_sources += files('operand.c', 'setbacks.c')
  fault_objects += libocconfig_operand.extract_all_objects(recursive: true)
  fault_objects += libocconfig_kube.extract_all_objects(recursive: true)
  fault_dependencies += [curl, crypto]
endif
if has_serve and curl.found()
  fault_sources += files('serve.c')
  fault_objects += libocconfig_serve.extract_all_objects(recursive: true)
  fault_dependencies += [curl, microhttpd, gnutls]
endif

fault_tests = executable(
  'test-faults',
  fault_sources,
  c_args: '-DFUZZ_CORPUS="@0@"'.format(meson.project_source_root() / 'fuzz/corpus'),
  objects: fault_objects,
  dependencies: fault_dependencies,
)
test('faults', fault_tests, timeout: 600, suite: 'exhaustive')
