// `attacca info` of music, for people and for programs.
#ifndef ATC_CLI_MUSIC_INFO_H
#define ATC_CLI_MUSIC_INFO_H

#include "attacca/music.h"

// `player_bytes` is what one player with the default options allocates.
atc_status atc_print_music_json(const atc_music *music, uint64_t player_bytes);

// The sections, layers, parameters and transitions alone, which a song has too, without stems.
void atc_print_structure(const atc_music *music, bool stems);
struct json_object;
void atc_put_structure(struct json_object *root, const atc_music *music);

const char *atc_operator_word(atc_operator op);

#endif
