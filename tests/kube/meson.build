if curl.found()
  drivers = {'reader-driver': curl}

  # Debian's headers for it conflict with the usual ones, which serve as well.
  gnutls_curl = '-l:libcurl-gnutls.so.4'
  if cc.links('int main(void) { return 0; }', args: gnutls_curl, name: 'libcurl on GnuTLS')
    drivers += {'reader-driver-gnutls': declare_dependency(link_args: gnutls_curl)}
  endif

  # Linked from the libraries' objects, so that their allocations can be told from libcurl's.
  foreach name, driver_curl : drivers
    executable(
      name,
      files('driver.c', 'group.c', 'stress.c'),
      objects: libocconfig_kube.extract_all_objects(recursive: false),
      include_directories: [public_include, internal_include],
      link_with: test_library,
      link_args: '-Wl,--wrap=occ_monotonic_ms,--wrap=occ_file_read',
      dependencies: [driver_curl, lib_dependencies, failing_allocator],
    )
  endforeach
endif
