/* Needs all four libraries, and through them all that they depend on. */
#include <stdio.h>

#include <occonfig/kube.h>
#include <occonfig/operand.h>
#include <occonfig/serve.h>

int main(void)
{
    const occonfig_operand_plan *plan;
    occonfig_reader *reader;
    occonfig_server *server;

    puts(occonfig_code_name(occonfig_operand_plan_new(&plan, NULL, NULL, NULL, NULL)));
    puts(occonfig_code_name(occonfig_kube_open(&reader, NULL, NULL)));
    puts(occonfig_code_name(occonfig_server_open(&server, NULL, NULL, NULL)));
    return 0;
}
