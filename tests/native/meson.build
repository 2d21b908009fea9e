executable(
  'native-driver',
  'driver.c',
  include_directories: [public_include, internal_include],
  link_with: test_library,
  dependencies: lib_dependencies,
)
