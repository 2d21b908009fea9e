occonfig_operand_dep = declare_dependency()
