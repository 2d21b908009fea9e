#include "admission/kinds.h"

enum {
    MAX_MESSAGE = 4096,
};

void occ_admit_project(const occ_spot *root)
{
    occ_spot message = occ_spot_at(root, "spec.projectRequestMessage");
    size_t len = occ_spot_text(&message).len;

    if (len > MAX_MESSAGE)
        occ_deny(&message, "must be at most %d bytes, not %zu", MAX_MESSAGE, len);
    occ_check_reference(root, "spec.projectRequestTemplate");
}
