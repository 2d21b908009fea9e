bench_support = files('measure.c')
executable('speed', 'speed.c', bench_support, dependencies: [occonfig_dep, json_c, yaml])

# It replaces glibc's malloc(), as the sanitizers do.
if get_option('b_sanitize') == 'none' and cc.has_function('__libc_malloc')
  executable('footprint', 'footprint.c', bench_support, dependencies: [occonfig_dep, threads])
endif

if curl.found()
  executable('watches', 'watches.c', bench_support, dependencies: [occonfig_dep, occonfig_kube_dep])
endif
