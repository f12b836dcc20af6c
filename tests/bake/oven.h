// Bakes for tests, and what they leave.
#ifndef ATC_TESTS_OVEN_H
#define ATC_TESTS_OVEN_H

#include "bake/bake.h"
#include "engine/stage.h"

// Float stems on one thread, through the stage's host and plugins.
atc_bake_request oven_request(void);

atc_status try_bake(const char *song, const atc_bake_request *request, atc_bake_report *report);
atc_bake_report bake(const char *song);

// The one temporary file that matches a pattern, or null. It lives until the next call.
const char *find_file(const char *pattern);

// For free().
float *read_stem(const char *pattern, int64_t *frames);

// A hash of the names and bytes of every file under a temporary folder, songs aside.
uint64_t folder_hash(const char *folder);

#endif
