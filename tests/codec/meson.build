suites += {'codec': files('json.c', 'limits.c', 'round_trip.c', 'yaml.c') + random_values}
