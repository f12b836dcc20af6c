// Music of eight layers made of real songs, for measuring streaming.
#ifndef ATC_BENCH_LAYERED_H
#define ATC_BENCH_LAYERED_H

#include "attacca/definition.h"
#include "base/memory.h"

#define LAYERED_LAYERS 8
#define LAYERED_RATE 44100

// Sections "0", "1" and so on, which loop, and are as long as their longest stem. Layers are named
// alike, and the odd ones are filtered. `paths` has a stem for each layer of each section. A marker
// "entry" lies at `entries[section]`, if there are entries.
atc_music_def layered_music(atc_arena *arena, const char *const *paths, int32_t section_count,
                            const int64_t *entries);

// Packs it into a scratch file, and returns the path. `host` may be null.
const char *layered_pack(const atc_music_def *def, const char *name, const atc_host *host);

// The decimal digits of a number, as the name of a section or a layer.
const char *layered_name(atc_arena *arena, int32_t number);

#endif
