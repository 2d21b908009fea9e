#include "controller/lease.h"

#include "helper/cursor.h"
#include "object/object.h"

static const occonfig_value *spec_of(const occonfig_object *object)
{
    return occonfig_value_get(occonfig_object_value(object), "spec");
}

static const char *holder_of(const occonfig_object *object)
{
    return occ_string_at(spec_of(object), "/holderIdentity");
}

/* The record's integers have 32 bits. */
static int64_t integer_of(const occonfig_object *object, const char *key)
{
    const occonfig_value *value = occonfig_value_get(spec_of(object), key);

    if (!occ_is(value, OCCONFIG_TYPE_INT))
        return 0;
    return occ_earliest(occ_latest(value->integer, 0), INT32_MAX);
}

static bool is_ours(const occ_lease *lease)
{
    return occ_streq(holder_of(lease->seen), lease->identity);
}

static bool is_anothers(const occ_lease *lease)
{
    int64_t duration = integer_of(lease->seen, "leaseDurationSeconds") * 1000;

    return !occ_is_empty(holder_of(lease->seen)) && !is_ours(lease) &&
           occ_clock_now(lease->clock) - lease->seen_since <= duration;
}

/* Takes over the reference. */
static void see(occ_lease *lease, const occonfig_object *object)
{
    if (!occonfig_value_equal(spec_of(object), spec_of(lease->seen)))
        lease->seen_since = occ_clock_now(lease->clock);
    occonfig_object_unref(lease->seen);
    lease->seen = object;
}

static occonfig_code look(occ_lease *lease, occonfig_reader *reader, occonfig_error **error)
{
    occonfig_request_options options = {.size = sizeof options, .namespace_ = lease->namespace_};
    const occonfig_object *object;

    OCC_TRY(occonfig_reader_get(&object, reader, OCC_LEASE_GROUP "/v1", "leases", lease->name,
                                &options, error));
    see(lease, object);
    return OCCONFIG_OK;
}

/* `base` is NULL for a new Lease, and `holder` empty for a release. */
static void put_spec(occ_builder *builder, const occ_lease *lease, const occonfig_object *base,
                     const char *holder)
{
    bool is_renewal = occ_streq(holder_of(base), holder),
         is_takeover = base && *holder && !is_renewal;
    const char *acquired = is_renewal ? occ_string_at(spec_of(base), "/acquireTime") : NULL;
    char now[OCC_TIME_SIZE];

    occ_time_format_micro(now, occ_clock_stamp(lease->clock));
    occ_open_map(builder, "spec");
    occ_put_string(builder, "holderIdentity", holder);
    occ_put_int(builder, "leaseDurationSeconds", *holder ? lease->seconds : 1);
    occ_put_string(builder, "acquireTime", acquired ? acquired : now);
    occ_put_string(builder, "renewTime", now);
    occ_put_int(builder, "leaseTransitions",
                occ_earliest(integer_of(base, "leaseTransitions") + is_takeover, INT32_MAX));
    occ_close(builder);
}

static occonfig_code store(occ_lease *lease, occonfig_reader *reader, const occonfig_object *base,
                           const char *holder, occonfig_error **error)
{
    const occonfig_object *object, *stored;
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);

    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", OCC_LEASE_GROUP "/v1");
    occ_put_string(builder, "kind", "Lease");
    if (base) {
        occ_put_value(builder, "metadata", occonfig_value_get(base->root, "metadata"));
    } else {
        occ_open_map(builder, "metadata");
        occ_put_string(builder, "namespace", lease->namespace_);
        occ_put_string(builder, "name", lease->name);
        occ_close(builder);
    }
    put_spec(builder, lease, base, holder);
    occ_close(builder);
    OCC_TRY(occ_draft_finish(&object, &draft, error));

    lease->may_hold = true;
    occonfig_code code = (base ? occonfig_reader_update
                               : occonfig_reader_create)(&stored, reader, object, NULL, error);
    occonfig_object_unref(object);
    if (code == OCCONFIG_OK)
        see(lease, stored);
    return code;
}

static occonfig_code look_and_claim(occ_lease *lease, occonfig_reader *reader,
                                    occonfig_error **error)
{
    occonfig_error *failure = NULL;
    occonfig_code code = look(lease, reader, &failure);

    if (code != OCCONFIG_OK && code != OCCONFIG_ENOTFOUND)
        return occ_error_hand_over(error, code, failure);
    occonfig_error_free(failure);

    /* A Lease that was deleted still counts, since its holder may not know yet. */
    if (is_anothers(lease)) {
        lease->may_hold = false;
        return occ_fail(error, OCCONFIG_EBLOCKED, "%s holds it", holder_of(lease->seen));
    }
    return store(lease, reader, code == OCCONFIG_OK ? lease->seen : NULL, lease->identity, error);
}

occonfig_code occ_lease_claim(occ_lease *lease, occonfig_reader *reader, occonfig_error **error)
{
    occonfig_error *failure = NULL;

    /* A renewal is one request, unless someone has written meanwhile. */
    if (is_ours(lease)) {
        occonfig_code code = store(lease, reader, lease->seen, lease->identity, &failure);
        if (code != OCCONFIG_ECONFLICT && code != OCCONFIG_ENOTFOUND)
            return occ_error_hand_over(error, code, failure);
        occonfig_error_free(failure);
    }
    return look_and_claim(lease, reader, error);
}

occonfig_code occ_lease_release(occ_lease *lease, occonfig_reader *reader, occonfig_error **error)
{
    occonfig_error *failure = NULL;
    occonfig_code code = look(lease, reader, &failure);

    if (code == OCCONFIG_ENOTFOUND) {
        occonfig_error_free(failure);
        return OCCONFIG_OK;
    }
    OCC_TRY(occ_error_hand_over(error, code, failure));
    return is_ours(lease) ? store(lease, reader, lease->seen, "", error) : OCCONFIG_OK;
}
