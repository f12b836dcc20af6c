// What is wrong with a song that opens. Every problem has a stable id and a JSON path.
#ifndef ATC_SONG_VALIDATE_H
#define ATC_SONG_VALIDATE_H

#include "base/report.h"
#include "check/check.h"
#include "song/song.h"

// Reports each problem to the host, which may be null. Is ATC_INVALID_DATA if any is an error,
// which must fail a bake. It looks for the files that the song names, but reads none.
atc_status atc_song_validate(const atc_song *song, const atc_host *host);

// The same as a list, with what following the rules finds as well, such as an unreachable section
// or a shadowed rule. The status is ATC_OK unless the check itself could not be done.
atc_status atc_song_check(const atc_song *song, const atc_check_options *options,
                          atc_findings *findings);

// The adaptive block, which the song must have, as music without stems. Diagnostics give places in
// the song. The music does not need the song afterwards.
atc_status atc_song_music(const atc_song *song, int32_t sample_rate, const atc_host *host,
                          atc_music **music);

// The part of the validation that concerns tracks, instruments, inserts and clips.
void atc_song_validate_tracks(const atc_song *song, atc_reporter *reporter);

#endif
