lib_sources += files(
  'cache.c',
  'watch.c',
)

# These wait for a server.
compact_sources += files(
  'follower.c',
  'group.c',
  'namespace.c',
  'pages.c',
  'poller.c',
  'read.c',
  'reader.c',
  'renamed.c',
  'reply.c',
  'request.c',
  'resolve.c',
  'schema.c',
  'scope.c',
  'send.c',
  'write.c',
)
