compact_sources += files('files.c', 'inline.c', 'manifests.c', 'nested.c', 'patches.c')
