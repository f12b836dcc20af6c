// Manifests written in a line, and what a check says of them.
#ifndef ATC_TESTS_CHECKED_H
#define ATC_TESTS_CHECKED_H

#include "check/check.h"
#include "support/testing.h"

// At 240 BPM in 4/4, a bar is a second.
#define CHECKED_RATE 16000

// Writes the fields, with ' for ", beside the rate, the tempo and these parameters: x from 0 to 1,
// n a whole number from 0 to 3, and area, Calm or Combat.
const char *write_piece(const char *fields);

// Checks that manifest. The findings last until the next call.
const atc_findings *check_piece(const char *fields, const atc_check_options *options);

// The ids of its problems, in order, with spaces between.
#define assert_problems(fields, ids) check_problems((fields), (ids), __FILE__, __LINE__)
const atc_problem *check_problems(const char *fields, const char *ids, const char *file, int line);

#endif
