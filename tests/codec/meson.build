suites += {'codec': files('json.c', 'limits.c', 'round_trip.c', 'yaml.c', 'yaml_block.c') + random_values}
