lib_sources += files(
  'cache.c',
  'follower.c',
  'pages.c',
  'poller.c',
  'read.c',
  'reader.c',
  'reply.c',
  'request.c',
  'resolve.c',
  'scope.c',
  'watch.c',
  'write.c',
)
