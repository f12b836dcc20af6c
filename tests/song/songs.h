// Songs for tests. In their texts, ' stands for ".
#ifndef ATC_TESTS_SONGS_H
#define ATC_TESTS_SONGS_H

#include "song/song.h"
#include "support/testing.h"

// Lives until the next call.
const char *json(const char *text);

// Resets the host, and fails the test unless the song opens.
const atc_song *parse_song(test_host *host, const char *text);

// Every kind of part, with every kind of reference, and no problems.
extern const char full_song[];

#endif
