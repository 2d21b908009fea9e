#include "reader/archive/capture.h"

#include <stdio.h>

#include "formats/time.h"

static void keep_later(int64_t *kept, int64_t time)
{
    *kept = time > *kept ? time : *kept;
}

/* A line of `timestamp` is a time as Go prints it: "2024-02-01 10:05:00.12 +0100 CET m=+300.3". */
static int64_t gather_time(occ_span line)
{
    char text[64], date[11], clock[19], hours[4], minutes[3], rfc3339[48];
    occ_time time;

    snprintf(text, sizeof text, "%.*s", (int)line.len, line.text);
    if (sscanf(text, "%10s %18s %3s%2s", date, clock, hours, minutes) != 4)
        return 0;
    snprintf(rfc3339, sizeof rfc3339, "%sT%s%s:%s", date, clock, hours, minutes);
    return occ_time_parse(&time, rfc3339, strlen(rfc3339)) ? time.seconds : 0;
}

/* A sample in Insights' `config/metrics` ends in the milliseconds at which it was taken. */
static int64_t sample_time(occ_span line)
{
    const size_t digits = 13;
    uint64_t milliseconds;

    if (line.len <= digits || line.text[0] == '#' || line.text[line.len - digits - 1] != ' ' ||
        !occ_span_to_uint(&milliseconds, (occ_span){line.text + line.len - digits, digits}, 10))
        return 0;
    return (int64_t)(milliseconds / 1000);
}

void occ_capture_read(occ_capture *capture, const char *path, occ_span text)
{
    bool is_gather = occ_ends_with(path, "/timestamp");
    size_t times = 0;

    while (text.len) {
        occ_span line = text;
        text = occ_span_cut(&line, '\n');
        int64_t time = is_gather ? gather_time(line) : sample_time(line);

        /* must-gather writes a line when it starts, and if it is not interrupted, one at its end.
         */
        times += time != 0;
        keep_later(is_gather && times > 1 ? &capture->ended : &capture->reached, time);
    }
    capture->is_due |= times > 0;
}

/* Other times, such as a deletion's, may lie in the future. */
static bool is_of_the_past(const char *key)
{
    static const char keys[][20] = {"creationTimestamp", "lastTransitionTime", "completionTime",
                                    "startedTime", "time"};

    for (size_t i = 0; i < OCC_COUNT(keys); i++)
        if (occ_streq(key, keys[i]))
            return true;
    return false;
}

void occ_capture_see(occ_capture *capture, const occonfig_value *value)
{
    for (size_t i = 0; capture->is_due && !capture->ended && i < occonfig_value_len(value); i++) {
        const occonfig_value *member = occonfig_value_at(value, i);
        const char *text = occonfig_value_string(member);
        occ_time time;

        if (!text)
            occ_capture_see(capture, member);
        else if (is_of_the_past(occonfig_value_string(occonfig_value_key(value, i))) &&
                 occ_time_parse(&time, text, strlen(text)))
            keep_later(&capture->reached, time.seconds);
    }
}
