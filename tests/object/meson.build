every_field = custom_target(
  output: 'every_field.c',
  input: 'every_field.py',
  depend_files: files('../../lib/object/generated/layouts.c', 'mismatch.c'),
  command: [find_program('python3'), '@INPUT@', meson.project_source_root(), '@OUTPUT@'],
)
# A program of its own, as optimizing its long functions under a sanitizer takes minutes.
test(
  'every-field',
  executable(
    'test-every-field',
    every_field,
    c_args: ['-O0', '-g1'],
    include_directories: '..',
    dependencies: test_dep,
  ),
  timeout: 300,
)
suites += {'object': files('build.c', 'format.c', 'kinds.c', 'objects.c', 'views.c')}
