// cmocka, and what every test needs beside it.
#ifndef ATC_TESTS_TESTING_H
#define ATC_TESTS_TESTING_H

#include "attacca/base.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// Declares a test for cmocka_unit_test.
#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_ok(call) assert_int_equal((call), ATC_OK)
#define assert_near(actual, expected, tolerance) \
    check_near((double)(actual), (double)(expected), (tolerance), #actual, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *text,
                const char *file, int line);

// A path in this program's own temporary folder, which is removed at exit. The folders on the way
// are created. The string lives until exit.
const char *temp_path(const char *name);

// A path in the third-party test data. Skips the test if the data is absent.
const char *data_path(const char *name);

// Writes a temporary file and returns its path.
const char *write_bytes(const char *name, const void *bytes, size_t size);
const char *write_text(const char *name, const char *text);

// A whole file with a zero byte after it, for free(). `size` may be null.
char *read_bytes(const char *path, size_t *size);

// A host that keeps diagnostics, counts memory and files, and fails on demand.
typedef struct test_diagnostic {
    atc_severity severity;
    int32_t line;
    char id[64], file[512], place[256], message[1024], remedy[512];
} test_diagnostic;

typedef struct test_host {
    atc_host host;
    test_diagnostic diagnostics[16]; // the first ones
    int32_t diagnostic_count;
    _Atomic int64_t allocations, live_allocations, live_bytes, reads, open_files;
    _Atomic int64_t fail_allocation, fail_read; // which one fails, from 1; 0 for none
} test_host;

void test_host_init(test_host *host);

// The first diagnostic with this id; fails the test if there is none.
const test_diagnostic *expect_diagnostic(const test_host *host, const char *id);

#endif
