cmake_dir = get_option('libdir') / 'cmake/occonfig'

# The package finds the prefix from its own place, so an installed tree can be moved.
to_prefix = []
foreach step : cmake_dir.split('/')
  to_prefix += '..'
endforeach

package = {
  'version': meson.project_version(),
  'pointer_size': cc.sizeof('void *'),
  'soversion': library_options['soversion'],
  'prefix': cmake_dir.startswith('/') ? get_option('prefix') : '/'.join(to_prefix),
  'includedir': get_option('includedir'),
}
foreach name : ['occonfig-config.cmake', 'occonfig-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: package,
    format: 'cmake@',
    install_dir: cmake_dir,
  )
endforeach
