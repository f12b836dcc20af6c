// The words that composers name files with. All take lower case.
#ifndef ATC_IMPORT_VOCABULARY_H
#define ATC_IMPORT_VOCABULARY_H

#include "import/name.h"

// `list` has spaces between its words.
bool atc_is_among(const char *word, const char *list);

bool atc_is_number(const char *word);

// Where an instrument comes in as the intensity rises, from 0; or -1 for any other word.
int32_t atc_instrument_rank(const char *word);

// That of its last instrument, or one in the middle.
int32_t atc_layer_rank(atc_phrase layer);

// "Drums", "Low Strings", "Guitar 2".
bool atc_starts_with_instrument(atc_phrase phrase);

// "Verse", "Combat", "B", "A2".
bool atc_is_section_word(const char *word);

// "Level", "Phase": numbers after these tell places apart, where "Combat 2" follows "Combat 1".
bool atc_is_stage_word(const char *word);

// Of a folder that only says how its files are kept: "Stems", "WAV", "Previews".
bool atc_is_container_word(const char *word);

// "Full Mix", "Master", "Stereo Out".
bool atc_names_full_mix(atc_phrase phrase);

#endif
