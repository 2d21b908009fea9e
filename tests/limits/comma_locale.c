/* Preloaded, makes a program adopt the locale of its environment, as a host program may. */
#include <locale.h>
#include <stdlib.h>

__attribute__((constructor)) static void adopt_locale(void)
{
    if (!setlocale(LC_ALL, "") || *localeconv()->decimal_point != ',')
        abort();
}
