subdir('operator')
