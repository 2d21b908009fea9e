suites += {'cel': files('formats.c', 'limits.c')}
executable(
  'cel-driver',
  'driver.c',
  include_directories: [public_include, internal_include],
  link_with: test_library,
  dependencies: lib_dependencies,
)
