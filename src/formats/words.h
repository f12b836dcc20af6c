// The words and numbers of a line of text, read the same way in every locale.
#ifndef ATC_FORMATS_WORDS_H
#define ATC_FORMATS_WORDS_H

#include "base/number.h"

#define ATC_MAX_WORDS 16

typedef struct atc_word {
    const char *key; // of `key=text`, or null
    const char *text;
    bool quoted;
} atc_word;

typedef struct atc_words {
    atc_word items[ATC_MAX_WORDS];
    int32_t count;
} atc_words;

// Splits a line in place at spaces and tabs, up to a `#` outside quotes. Inside quotes, a backslash
// escapes a quote or a backslash. Returns null, or what is wrong.
const char *atc_split_words(char *line, atc_words *words);

// Reads digits alone.
bool atc_parse_whole(const char *text, uint64_t *number);

// The nearest frame, halves up.
int64_t atc_nearest_frame(double seconds, int32_t sample_rate);

#endif
