// How a pack's time and memory go with its number of sections and the length of its stems.
#ifndef ATC_BENCH_PACK_SCALE_H
#define ATC_BENCH_PACK_SCALE_H

#include "layered.h"

void report_pack_scale(atc_arena *arena, const char *const songs[static LAYERED_LAYERS]);

#endif
