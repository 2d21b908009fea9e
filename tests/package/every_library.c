/* Needs all three libraries, and through them all that they depend on. */
#include <stdio.h>

#include <occonfig/kube.h>
#include <occonfig/operand.h>

int main(void)
{
    const occonfig_operand_plan *plan;
    occonfig_reader *reader;

    puts(occonfig_code_name(occonfig_operand_plan_new(&plan, NULL, NULL, NULL, NULL)));
    puts(occonfig_code_name(occonfig_kube_open(&reader, NULL, NULL)));
    return 0;
}
