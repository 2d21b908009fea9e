module occonfig.example/occonfig

go 1.24
