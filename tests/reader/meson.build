suites += {'reader': files('base.c')}

if curl.found()
  # Linked from the libraries' objects, so that it can make their allocations fail.
  wrap_allocation = []
  foreach name : ['malloc', 'calloc', 'realloc', 'reallocarray', 'strdup']
    wrap_allocation += '-Wl,--wrap=' + name
  endforeach
  executable(
    'reader-driver',
    files('driver.c', 'faults.c', 'stress.c'),
    objects: libocconfig_kube.extract_all_objects(recursive: false),
    include_directories: public_include,
    link_with: test_library,
    link_args: wrap_allocation + '-Wl,--wrap=occ_monotonic_ms',
    dependencies: [curl, lib_dependencies],
  )
endif
