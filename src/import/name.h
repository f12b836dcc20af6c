// What a file's path says: its words, and the tags among them.
#ifndef ATC_IMPORT_NAME_H
#define ATC_IMPORT_NAME_H

#include "attacca/base.h"

struct atc_import_job;

// How firmly a word is parted from the one before it.
typedef enum atc_gap {
    ATC_GAP_NONE,    // before a number, and around "to"
    ATC_GAP_CAPITAL, // CombatDrums
    ATC_GAP_SPACE,
    ATC_GAP_HYPHEN,
    ATC_GAP_UNDERSCORE,
    ATC_GAP_DASH, // with spaces around it
    ATC_GAP_FOLDER,
} atc_gap;

typedef struct atc_name_word {
    const char *text; // as written
    const char *key;  // in lower case
    atc_gap gap;
} atc_name_word;

typedef struct atc_phrase {
    const atc_name_word *words;
    int32_t count;
} atc_phrase;

// A length in one of two units. Both are 0 when it is not stated.
typedef struct atc_span {
    double bars, beats;
} atc_span;

typedef struct atc_stem_name {
    atc_phrase phrase; // without the tags
    double tempo, tail_seconds;
    int32_t numerator, denominator;
    atc_span length, pickup;
    bool has_tail_seconds;
    double revision; // major + minor / 1000
    int32_t take, mix;
    bool stinger, transition, tail, with_tail, copy;
} atc_stem_name;

// `path` is UTF-8 and has no extension.
atc_stem_name atc_stem_name_read(struct atc_import_job *job, const char *path);

static inline atc_phrase atc_phrase_part(atc_phrase phrase, int32_t first, int32_t end) {
    return (atc_phrase){phrase.words + first, end - first};
}

// How many words both start with.
int32_t atc_phrase_common(atc_phrase a, atc_phrase b);
bool atc_phrase_equal(atc_phrase a, atc_phrase b);

// "boss_fight", and "Boss Fight".
const char *atc_phrase_id(struct atc_import_job *job, atc_phrase phrase);
const char *atc_phrase_label(struct atc_import_job *job, atc_phrase phrase);

// In lower case with nothing between its words, so that any spelling of a name compares equal.
const char *atc_name_key(struct atc_import_job *job, const char *text);

#endif
