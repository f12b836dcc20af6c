// What the parts of the soak test share. docs/testing.md says what each one proves.
#ifndef ATC_SOAK_SOAK_H
#define ATC_SOAK_SOAK_H

#include "attacca/player.h"
#include "support/testing.h"

enum {
    MUSIC_RATE = 44100,
    DEVICE_RATE = 48000,
    MOST_FRAMES = 1024, // in a block
    SECTIONS = 4,       // that loop; they come first in the score
};

typedef struct soak_settings {
    double hours;        // of each part that is rendered ahead of time
    double live_seconds; // of the part in real time
    uint64_t seed;
    uint64_t load; // threads that keep the cores busy meanwhile
} soak_settings;

extern soak_settings soak;

// ---- The parts, as cmocka tests

void soak_player(void **state);
void soak_mixer(void **state);
void soak_arrangement(void **state);
void soak_slow_disk(void **state);
void soak_live(void **state);

// ---- Tools

void soak_seed(void);
int32_t soak_below(int32_t limit);
float soak_unit(void);

// Mostly the sizes that devices ask for, and sometimes any.
int32_t soak_block(void);

// The frames that a part lasts.
int64_t soak_frames(void);

// Commands come in spells, with a lull after each in which all must settle. The frame on which
// the next lull begins.
int64_t soak_next_lull(int64_t frame);

// round(count * numerator / denominator), halves up.
int64_t soak_scale(int64_t count, int64_t numerator, int64_t denominator);

// Fails unless every sample is finite and of a sane size.
float soak_peak(const float *samples, int32_t frames);

// The memory that is in use in each lull, which may never pass that of the first.
typedef struct soak_memory {
    int64_t lulls, bytes, blocks, files;
} soak_memory;

void soak_check_memory(soak_memory *memory, const test_host *host);

// ---- The score: Vorbis stems whose layer "pulse" never rests, and has a click on each beat

typedef struct soak_section {
    const char *id;
    int32_t tempo, beats_per_bar, bars;
    const char *pulse, *pad; // paths, once the score is written
} soak_section;

extern soak_section soak_sections[SECTIONS];
extern const char *soak_stinger; // its path

// Does nothing the second time.
void soak_write_stems(void);

// Returns the manifest's path. With enough takes of each stem, the music outgrows a player's cache.
const char *soak_write_score(int32_t takes);
atc_music *soak_open(const char *path, const atc_host *host);

// In music frames from the section's downbeat.
int64_t soak_beat_line(const soak_section *section, int64_t beat);

// A random call that keeps the music playing, with every transition on a beat.
void soak_steer(atc_player *player);

#endif
