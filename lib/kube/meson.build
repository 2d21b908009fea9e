occonfig_kube_dep = declare_dependency()
