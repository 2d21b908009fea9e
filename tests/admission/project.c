#include "reviews.h"

static const review_case cases[] = {
    {"projectRequestTemplate: {name: project-request}", ""},
    {"projectRequestTemplate: {name: ''}", ""},
    {"projectRequestTemplate: {name: Project}", "spec.projectRequestTemplate.name"},
};

TEST_EACH(template, cases)
{
    check_review("Project", &cases[_i]);
}

TEST(the_message_is_measured_in_bytes)
{
    check_review("Project", &(review_case){test_format("projectRequestMessage: x%04095d", 0), ""});
    check_review("Project", &(review_case){test_format("projectRequestMessage: \xC3\xA9%04095d", 0),
                                           "spec.projectRequestMessage", "4097"});
}
