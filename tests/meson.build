# Tests link the library's objects rather than the library, so that they can reach its internals.
test_library = static_library(
  'occonfig-internal',
  objects: libocconfig.extract_all_objects(recursive: true),
)
test_support = static_library(
  'test-support',
  files('support/helpers.c', 'support/main.c'),
  c_args: '-DTEST_FIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures'),
  include_directories: [public_include, internal_include],
  dependencies: check,
)
test_dep = declare_dependency(
  include_directories: [public_include, internal_include, include_directories('support')],
  link_whole: test_support,
  link_with: test_library,
  dependencies: [check, lib_dependencies],
)
random_values = files('support/random_value.c')
reading_support = files('support/reading.c')

# Not instrumented, because a sanitizer allocates before it is ready.
failing_allocator = declare_dependency(
  include_directories: 'support',
  link_whole: static_library(
    'test-allocator',
    'support/allocator.c',
    c_args: ['-O2', '-fno-builtin', '-fno-sanitize=all'],
  ),
)

# Each folder adds its Check sources to `suites`, and any program that its pytest files run.
suites = {}
subdir('base')
subdir('value')
subdir('formats')
subdir('codec')
subdir('regex')
subdir('cel')
subdir('native')
subdir('object')
subdir('jsonpath')
subdir('table')
subdir('schema')
subdir('admission')
subdir('validate')
subdir('reader')
subdir('fake')
subdir('config')
subdir('lifecycle')
subdir('controller')
subdir('render')
subdir('kube')
subdir('serve')
subdir('operand')
subdir('faults')
subdir('limits')

foreach name, sources : suites
  test(name, executable('test-' + name, sources, dependencies: test_dep), timeout: 300)
endforeach
