// What all scripts share: lines of words that start with a time.
#ifndef ATC_FORMATS_SCRIPT_TEXT_H
#define ATC_FORMATS_SCRIPT_TEXT_H

#include "base/report.h"
#include "formats/words.h"

#define ATC_MAX_SCRIPT_BYTES (16U << 20U)
#define ATC_MAX_SCRIPT_SECONDS 86400

// `words` holds at least one, and the reporter is at their line.
typedef atc_status atc_script_line_taker(void *context, const atc_words *words,
                                         atc_reporter *reporter);

// Hands over each line of a file until one fails. The host is resolved.
atc_status atc_script_read_lines(const atc_host *host, const char *path,
                                 atc_script_line_taker *take, void *context);

// Like the first, these report what they refuse.
atc_status atc_script_read_time(atc_reporter *reporter, const atc_word *word, int32_t sample_rate,
                                int64_t *frame);
atc_status atc_script_read_number(atc_reporter *reporter, const char *text, const char *what,
                                  double low, double high, double *number);

// Finds the line's command in an array of `count` structs that each begin with their word.
atc_status atc_script_read_verb(atc_reporter *reporter, const atc_words *words, const void *forms,
                                size_t count, size_t stride, int32_t *verb);

#endif
