compact_sources += files('files.c', 'inline.c', 'kustomize.c', 'manifests.c', 'nested.c', 'patches.c', 'templates.c')
