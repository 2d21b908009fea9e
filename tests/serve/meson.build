if has_serve and curl.found()
  test(
    'serve',
    executable(
      'test-serve',
      'server.c',
      reading_support,
      objects: [
        libocconfig_kube.extract_all_objects(recursive: true),
        libocconfig_serve.extract_all_objects(recursive: true),
      ],
      dependencies: [test_dep, curl, microhttpd, gnutls],
    ),
  )
endif
