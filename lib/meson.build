internal_include = include_directories('.')
pkgconfig = import('pkgconfig')
library_options = {
  'include_directories': [public_include, internal_include],
  'gnu_symbol_visibility': 'hidden',
  'version': meson.project_version(),
  'soversion': '1',
  'install': true,
}
sibling_rpath = get_option('rpath') ? '$ORIGIN' : ''

# A folder includes only from the folders before it. Parsing, validating and a watch's cache are
# compiled for speed, and the rest for size.
lib_sources = []
compact_sources = []
subdir('base')
subdir('value')
subdir('formats')
subdir('codec')
subdir('regex')
subdir('cel')
subdir('native')
subdir('object')
subdir('jsonpath')
subdir('table')
subdir('schema/builtin')
subdir('schema/model')
subdir('schema/edit')
subdir('helper')
subdir('registries')
subdir('admission')
subdir('apply')
subdir('validate')
subdir('reader/base')
subdir('reader/store')
subdir('reader/archive')
subdir('reader/rbac')
subdir('validate/cluster')
subdir('manifest')
subdir('fake')
subdir('config')
subdir('lifecycle')
subdir('compare')
subdir('controller')
subdir('render')

lib_dependencies = [json_c, yaml, threads, libm]
lib_arguments = [
  '-DOCC_VERSION="@0@"'.format(meson.project_version()),
  get_option('fast_yaml') ? [] : '-DOCC_FAST_YAML=false',
]
compact_part = static_library(
  'occonfig-compact',
  compact_sources,
  c_args: lib_arguments,
  dependencies: lib_dependencies,
  include_directories: library_options['include_directories'],
  gnu_symbol_visibility: 'hidden',
  pic: true,
  override_options: get_option('optimization') == '2' ? ['optimization=s'] : [],
  build_by_default: false,
)
libocconfig = library(
  'occonfig',
  lib_sources,
  objects: compact_part.extract_all_objects(recursive: false),
  c_args: lib_arguments,
  dependencies: lib_dependencies,
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'occonfig.map',
    '-Wl,-Bsymbolic-functions',
  ],
  link_depends: 'occonfig.map',
  kwargs: library_options,
)
occonfig_dep = declare_dependency(link_with: libocconfig, include_directories: public_include)
meson.override_dependency('occonfig', occonfig_dep)
pkgconfig.generate(libocconfig, description: 'OpenShift cluster configuration as typed objects')

# For these, `pkg-config --static` names a dozen libraries that few systems can link. Unless this
# build links them itself, our .pc files therefore ask for -lcurl, say, and not for its package.
by_name = {}
foreach name, found : {'curl': curl, 'gnutls': gnutls, 'microhttpd': microhttpd}
  by_name += {name: found}
  if found.found() and found.type_name() == 'pkgconfig' and not get_option('prefer_static')
    by_name += {
      name: declare_dependency(
        compile_args: '-I' + found.get_variable('includedir'),
        link_args: ['-L' + found.get_variable('libdir'), '-l' + name],
      ),
    }
  endif
endforeach

left_out_headers = []
if curl.found()
  subdir('kube')
else
  left_out_headers += 'kube.h'
endif
if crypto.found()
  subdir('operand')
else
  left_out_headers += 'operand.h'
endif
if has_serve
  subdir('serve')
else
  left_out_headers += 'serve.h'
endif
install_subdir(
  '../include/occonfig',
  install_dir: get_option('includedir'),
  exclude_files: left_out_headers,
)
