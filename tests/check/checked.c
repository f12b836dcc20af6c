#include "check/checked.h"

#include <stdio.h>
#include <stdlib.h>

const char *write_piece(const char *fields) {
    const size_t capacity = strlen(fields) + 512;
    char *text = malloc(capacity);
    assert_non_null(text);
    (void)snprintf(text, capacity,
                   "{'sampleRate': %d, 'tempo': 240, 'parameters': [{'name': 'x'},"
                   "{'name': 'n', 'kind': 'discrete', 'max': 3},"
                   "{'name': 'area', 'labels': ['Calm', 'Combat']}], %s}",
                   CHECKED_RATE, fields);
    for (char *quote = strchr(text, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    const char *path = write_text("piece.mmusic", text);
    free(text);
    return path;
}

const atc_findings *check_piece(const char *fields, const atc_check_options *options) {
    static atc_findings findings;
    if (findings.host.release != NULL) {
        atc_findings_free(&findings);
    }
    const atc_check_options defaults = atc_check_options_defaults();
    assert_ok(atc_findings_init(&findings, NULL));
    assert_ok(atc_check_file(write_piece(fields), ATC_CPU_BEST,
                             options == NULL ? &defaults : options, &findings));
    return &findings;
}

const atc_problem *check_problems(const char *fields, const char *ids, const char *file, int line) {
    const atc_findings *findings = check_piece(fields, NULL);
    char found[1024] = "";
    for (size_t i = 0; i < findings->count; i++) {
        const size_t length = strlen(found);
        (void)snprintf(found + length, sizeof found - length, "%s%s", i > 0 ? " " : "",
                       findings->problems[i].id);
    }
    for (size_t i = 0; strcmp(found, ids) != 0 && i < findings->count; i++) {
        print_error("%s\n", findings->problems[i].message);
    }
    _assert_string_equal(found, ids, file, line);
    return findings->problems;
}
