#include "formats/words.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DIGITS "0123456789"

static bool ends_word(char c) {
    return c == '\0' || c == ' ' || c == '\t' || c == '#';
}

// Unescapes in place, from the opening quote. Returns what follows the closing one, or null.
static char *unquote(char *text) {
    char *out = text;
    for (char *at = text + 1; *at != '\0'; at++) {
        if (*at == '"') {
            *out = '\0';
            return at + 1;
        }
        if (*at == '\\' && (at[1] == '"' || at[1] == '\\')) {
            at++;
        }
        *out++ = *at;
    }
    return NULL;
}

// Returns the character after the word, or null if a quote is left open.
static char *read_word(char *at, atc_word *word) {
    const size_t letters = strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    *word = (atc_word){0};
    if (letters > 0 && at[letters] == '=') {
        word->key = at;
        at[letters] = '\0';
        at += letters + 1;
    }
    word->text = at;
    word->quoted = *at == '"';
    return word->quoted ? unquote(at) : at + strcspn(at, " \t#");
}

const char *atc_split_words(char *line, atc_words *words) {
    words->count = 0;
    for (char *at = line + strspn(line, " \t"); !ends_word(*at); at += strspn(at, " \t")) {
        if (words->count == ATC_MAX_WORDS) {
            return "the line has too many words";
        }
        at = read_word(at, &words->items[words->count++]);
        if (at == NULL) {
            return "a quote is not closed";
        }
        if (!ends_word(*at)) {
            return "a closing quote is not followed by a space";
        }
        const bool last = *at == '\0' || *at == '#';
        *at = '\0';
        at += last ? 0 : 1;
    }
    return NULL;
}

bool atc_parse_whole(const char *text, uint64_t *number) {
    if (*text == '\0' || text[strspn(text, DIGITS)] != '\0') {
        return false;
    }
    errno = 0;
    *number = strtoull(text, NULL, 10);
    return errno == 0;
}

int64_t atc_nearest_frame(double seconds, int32_t sample_rate) {
    // A decimal that lies exactly between two frames may be a hair below that in binary.
    const double hair = 0x1p-51;
    return (int64_t)floor(seconds * sample_rate * (1 + hair) + 0.5);
}
