/* Input: the members of a packed archive, with a line of "==" between them. Each is its path, then
 * from the next line its content. Content that starts with "!" is why the member cannot be read. */
#include "reader/archive/pack.h"

#include <occonfig/archive.h>

#include "base/text.h"
#include "fuzz.h"

enum {
    MAX_MEMBERS = 16,
};

static const occonfig_strings groups = {2, (const char *[]){"", "apps"}};

static void offer(occonfig_pack *pack, fuzz_text member, bool tells_size)
{
    fuzz_text content = fuzz_split(&member, "\n");
    occ_arena arena = {0};
    const char *path = occ_sprintf(&arena, "./%.*s", (int)member.len, member.bytes);
    size_t wanted;

    bool is_wanted = fuzz_succeeds(occonfig_pack_offer(
                         &wanted, pack, path, tells_size ? content.len : 0, &fuzz_error)) &&
                     wanted > content.len;
    if (is_wanted && content.len && content.bytes[0] == '!')
        CHECK_OK(occonfig_pack_fault(pack, occ_strndup(&arena, content.bytes, content.len),
                                     &fuzz_error));
    else if (is_wanted)
        CHECK_OK(occonfig_pack_add(pack, content.bytes, content.len, &fuzz_error));
    occ_arena_free(&arena);
}

/* The later of two such members replaces the earlier, so their order does matter. */
static bool repeats_a_path(const occonfig_pack *pack)
{
    const occ_pack_entry *entries = (const occ_pack_entry *)pack->entries.data;

    for (size_t i = 0; i < pack->entries.len / sizeof *entries; i++)
        for (size_t before = 0; before < i; before++)
            if (occ_streq(entries[i].path, entries[before].path))
                return true;
    return false;
}

/* Before an inner must-gather is known, its timestamp is taken for one of the outer's logs. */
static bool nests_gathers(const occonfig_pack *pack)
{
    const char *all = pack->gathers.data;

    for (size_t outer = 0; outer < pack->gathers.len; outer += strlen(all + outer) + 1)
        for (size_t inner = 0; inner < pack->gathers.len; inner += strlen(all + inner) + 1)
            if (inner != outer && occ_starts_with(all + inner, all + outer))
                return true;
    return false;
}

/* Releases the pack. NULL if it is refused. */
static occonfig_reader *read_pack(occonfig_pack *pack)
{
    occonfig_packs packs = {1, (const occonfig_pack *[]){pack}};
    occonfig_archive_options options = {sizeof options, .groups = &groups, .packs = &packs};
    occonfig_reader *reader;
    bool opens = fuzz_succeeds(occonfig_archive_open(&reader, "packed", &options, &fuzz_error));

    occonfig_pack_free(pack);
    if (!opens)
        return NULL;

    const occonfig_archive_summary *summary = occonfig_archive_describe(reader);
    fuzz_check_value(summary->raw);
    CHECK(summary->objects == summary->contents->len);
    CHECK(summary->partial == (summary->faults->len > 0));
    for (size_t i = 0; i < summary->faults->len; i++)
        fuzz_check_message(occonfig_error_message(summary->faults->items[i]));
    return reader;
}

static void check_same(const occonfig_archive_summary *one, const occonfig_archive_summary *other)
{
    CHECK(!one == !other);
    CHECK(!one || occonfig_value_equal(one->raw, other->raw));
    for (size_t i = 0; one && i < one->contents->len; i++)
        CHECK(occonfig_value_equal(occonfig_object_value(one->contents->items[i]),
                                   occonfig_object_value(other->contents->items[i])));
}

void fuzz_target(fuzz_text input)
{
    fuzz_text members[MAX_MEMBERS];
    occonfig_pack *forward, *backward;
    size_t count = 0;

    while (input.len && count < MAX_MEMBERS) {
        members[count] = input;
        input = fuzz_split(&members[count++], "\n==\n");
    }
    CHECK_OK(occonfig_pack_new(&forward, "packed", &groups, &fuzz_error));
    CHECK_OK(occonfig_pack_new(&backward, "packed", &groups, &fuzz_error));
    for (size_t i = 0; i < count; i++) {
        offer(forward, members[i], true);
        offer(backward, members[count - 1 - i], false);
    }

    bool order_matters =
        repeats_a_path(forward) || repeats_a_path(backward) || nests_gathers(forward);
    occonfig_reader *one = read_pack(forward), *other = read_pack(backward);
    if (!order_matters)
        check_same(occonfig_archive_describe(one), occonfig_archive_describe(other));
    occonfig_reader_close(one);
    occonfig_reader_close(other);
}
