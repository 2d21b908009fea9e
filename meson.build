project(
  'occonfig',
  'c',
  version: '1.1.0',
  license: 'Apache-2.0',
  meson_version: '>=0.63',
  default_options: [
    'buildtype=debugoptimized',
    'c_std=c11',
    'default_library=both',
    'warning_level=3',
  ],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-missing-field-initializers',
    '-Wno-overlength-strings',
  ),
  language: 'c',
)

json_c = dependency('json-c', version: '>=0.13.1')
yaml = dependency('yaml-0.1', version: '>=0.2.2')
threads = dependency('threads')
libm = cc.find_library('m', required: false)
curl = dependency('libcurl', version: '>=7.76', required: get_option('kube'))
crypto = dependency('libcrypto', required: get_option('operand').require(curl.found()))
microhttpd = dependency('libmicrohttpd', version: '>=0.9.72', required: get_option('serve'))
gnutls = dependency('gnutls', version: '>=3.7', required: get_option('serve'))
has_serve = microhttpd.found() and gnutls.found()
libarchive = dependency('libarchive', version: '>=3.5', required: get_option('unpack'))
check = dependency('check', version: '>=0.15', required: get_option('tests'))

public_include = include_directories('include')

subdir('lib')
subdir('packaging/cmake')
if get_option('cli')
  subdir('cli')
endif
if check.found() and not meson.is_subproject()
  subdir('examples')
  subdir('tests')
  subdir('bench')
  subdir('fuzz')
endif
