bench_support = files('measure.c')
executable('speed', 'speed.c', bench_support, dependencies: [occonfig_dep, json_c, yaml])
