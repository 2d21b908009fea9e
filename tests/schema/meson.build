every_field = custom_target(
  output: 'every_field.c',
  input: 'every_field.py',
  depend_files: files('../../lib/schema/builtin/generated/layouts.c'),
  command: [find_program('python3'), '@INPUT@', meson.project_source_root(), '@OUTPUT@'],
)
suites += {'schema': [every_field, files('build.c', 'builtin.c', 'edit.c', 'kinds.c', 'views.c')]}
