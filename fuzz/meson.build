# With fuzz/run's flags the targets are fuzzers. In any other build they replay the corpus.
is_fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')

fuzz_includes = [public_include, internal_include, include_directories('support')]
fuzz_support = static_library(
  'fuzz-support',
  files('support/fuzz.c'),
  is_fuzzing ? [] : files('support/replay.c'),
  include_directories: fuzz_includes,
)

fuzz_targets = {
  'block': [],
  'cel': [],
  'crd': [],
  'graph': [],
  'install': [],
  'json': [],
  'jsonpath': [],
  'ldap_filter': [],
  'ldap_url': [],
  'nested': [],
  'pack': [],
  'protobuf': [],
  'regex': [],
  'request': [],
  'types': [],
  'yaml': [],
}
if curl.found()
  # An archive, so that a target gets only the files that it calls.
  kube_parsers = declare_dependency(
    link_with: static_library(
      'kube-internal',
      objects: libocconfig_kube.extract_all_objects(recursive: false),
    ),
    dependencies: curl,
  )
  fuzz_targets += {'kubeconfig': kube_parsers, 'watch': kube_parsers}
endif

foreach name, extra : fuzz_targets
  target = executable(
    'fuzz-' + name,
    'targets' / name + '.c',
    c_args: '-DTEST_FIXTURES="@0@"'.format(meson.project_source_root() / 'tests/fixtures'),
    include_directories: fuzz_includes,
    link_whole: fuzz_support,
    dependencies: [extra, declare_dependency(link_with: test_library), lib_dependencies],
    link_args: is_fuzzing ? '-fsanitize=fuzzer' : [],
  )
  if not is_fuzzing
    test('fuzz-' + name, target, args: meson.current_source_dir() / 'corpus' / name, timeout: 120)
  endif
endforeach
