if curl.found()
  # Linked from the libraries' objects, so that their allocations can be told from libcurl's.
  executable(
    'reader-driver',
    files('driver.c', 'stress.c'),
    objects: libocconfig_kube.extract_all_objects(recursive: false),
    include_directories: public_include,
    link_with: test_library,
    link_args: '-Wl,--wrap=occ_monotonic_ms',
    dependencies: [curl, lib_dependencies, failing_allocator],
  )
endif
