suites += {'limits': files('scale.c')}

shared_module('comma-locale', 'comma_locale.c', override_options: 'b_sanitize=none')
