#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/walk.h"
#include "test.h"

static const char *in_dir(const char *name)
{
    return test_format("%s/%s", test_dir(), name);
}

static const occonfig_value *load(const char *path)
{
    const occonfig_object *object;
    ASSERT_OK(occonfig_load(&object, path, NULL, &test_error));
    return occonfig_object_value(test_keep(object));
}

TEST(saving_keeps_the_mode_and_follows_a_link)
{
    const char *path = test_write("real.yaml", "a: 1");
    struct stat status;

    ck_assert(chmod(path, 0640) == 0 && symlink("real.yaml", in_dir("link")) == 0);
    ASSERT_OK(occonfig_object_save(test_parse("a: 2"), in_dir("link"), OCCONFIG_FORMAT_YAML,
                                   &test_error));
    ASSERT_VALUE(load(path), "a: 2");
    ck_assert(stat(path, &status) == 0 && (status.st_mode & 0777) == 0640);
}

TEST(a_failed_save_leaves_the_old_file_and_nothing_else)
{
    const char *path = test_write("out/a.yaml", "a: 1");
    const occonfig_object *large = test_parse(test_format("a: x%0200000d", 0));
    struct rlimit limit;

    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, limit.rlim_max});
    occonfig_code code = occonfig_object_save(large, path, OCCONFIG_FORMAT_JSON, &test_error);
    setrlimit(RLIMIT_FSIZE, &limit);

    ASSERT_FAILS(code, OCCONFIG_EIO, "a.yaml: cannot write: File too large");
    ASSERT_VALUE(load(path), "a: 1");
    ck_assert(unlink(path) == 0 && rmdir(in_dir("out")) == 0);
}

TEST(what_is_no_file_is_named)
{
    const occonfig_object *object;

    ASSERT_FAILS(occonfig_load(&object, in_dir("gone"), NULL, &test_error), OCCONFIG_EIO,
                 "gone: cannot open: No such file");
    ASSERT_FAILS(occonfig_load(&object, test_dir(), NULL, &test_error), OCCONFIG_EIO,
                 "Is a directory");
    ASSERT_FAILS(
        occonfig_object_save(test_parse("{}"), test_dir(), OCCONFIG_FORMAT_JSON, &test_error),
        OCCONFIG_EIO, "not a regular file");
}

static occonfig_code note(const char *path, const occonfig_error *fault, void *log,
                          occonfig_error **error)
{
    (void)error;
    occ_buffer_printf(log, "%s:%s ", path + strlen(test_dir()) + 1,
                      occonfig_code_name(occonfig_error_code(fault)));
    return OCCONFIG_OK;
}

TEST(a_walk_is_sorted_and_survives_loops)
{
    occ_buffer log = {0};

    test_write("b/z", "");
    test_write("a", "");
    test_write(".git/x", "");
    ck_assert(symlink("..", in_dir("b/up")) == 0 && symlink("b", in_dir("c")) == 0);
    ck_assert(symlink("d", in_dir("d")) == 0 && symlink("gone", in_dir("e")) == 0);
    ck_assert(mkfifo(in_dir("f"), 0600) == 0);

    ASSERT_OK(occ_walk(test_dir(), note, &log, &test_error));
    ck_assert_str_eq(occ_buffer_text(&log), "a:OK b/up:ELIMIT b/z:OK d:ELIMIT e:EIO ");
    ASSERT_FAILS(occ_walk(in_dir("gone"), note, &log, &test_error), OCCONFIG_EIO, "cannot open");
    occ_buffer_free(&log);
}
