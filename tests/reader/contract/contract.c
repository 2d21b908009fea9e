#include "contract.h"

#include <stdlib.h>

#include <occonfig/kube.h>

static occonfig_fake *fake;

static void free_fake(void *unused)
{
    (void)unused;
    occonfig_fake_free(fake);
    fake = NULL;
}

occonfig_reader *connect_as(const char *user)
{
    const char *seeds = test_fixture("reader/contract.yaml");
    occonfig_kube_options live = {
        .size = sizeof live, .kubeconfig = getenv("CONTRACT_KUBECONFIG"), .as_user = user};
    occonfig_reader *reader;

    if (live.kubeconfig) {
        ASSERT_OK(occonfig_kube_open(&reader, &live, &test_error));
    } else if (getenv("CONTRACT_ARCHIVE")) {
        ASSERT_OK(occonfig_archive_open(&reader, seeds, NULL, &test_error));
    } else {
        if (!fake) {
            ASSERT_OK(occonfig_fake_new(&fake, NULL, &test_error));
            ASSERT_OK(occonfig_fake_load(test_defer(free_fake, fake), seeds, &test_error));
        }
        ASSERT_OK(occonfig_fake_open(&reader, fake, user, NULL, &test_error));
    }
    return keep_reader(reader);
}

const occonfig_object *create(occonfig_reader *reader, const char *text)
{
    const occonfig_object *stored;

    ASSERT_OK(occonfig_reader_create(&stored, reader, test_parse(text), NULL, &test_error));
    return test_keep(stored);
}
