if crypto.found()
  executable('shop-operator', 'operator.c', dependencies: [occonfig_operand_dep, json_c])
endif
