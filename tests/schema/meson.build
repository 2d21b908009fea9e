every_field = custom_target(
  output: 'every_field.c',
  input: 'every_field.py',
  depend_files: files('../../lib/schema/builtin/generated/layouts.c'),
  command: [find_program('python3'), '@INPUT@', meson.project_source_root(), '@OUTPUT@'],
)
# Its functions are so long that optimizing them under a sanitizer takes minutes.
every_field_library = static_library(
  'every-field',
  every_field,
  c_args: ['-O0', '-g1'],
  include_directories: '..',
  dependencies: test_dep.partial_dependency(compile_args: true, includes: true),
)
suites += {'schema': [every_field_library.extract_all_objects(recursive: false), files('build.c', 'builtin.c', 'edit.c', 'kinds.c', 'views.c')]}
