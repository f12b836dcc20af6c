// The tempos that were set while playing, kept so that the past can be played again as it was.
#ifndef ATC_SEQUENCE_LIVE_TEMPO_H
#define ATC_SEQUENCE_LIVE_TEMPO_H

#include "base/util.h"

#define ATC_LIVE_TEMPO_POINTS 1024

// Starts zeroed. A tempo of 0 stands for the tempo map, as does the time before the first point.
typedef struct atc_live_tempo {
    int32_t count;
    int64_t positions[ATC_LIVE_TEMPO_POINTS];
    double bpms[ATC_LIVE_TEMPO_POINTS];
} atc_live_tempo;

// Replaces all from `position` on. When full it forgets the oldest point.
void atc_live_tempo_set(atc_live_tempo *tempo, int64_t position, double bpm);

double atc_live_tempo_at(const atc_live_tempo *tempo, int64_t position);

// The first point after `position`, or ATC_NEVER.
int64_t atc_live_tempo_next(const atc_live_tempo *tempo, int64_t position);

// Makes the latest tempo hold from an earlier position on.
static inline void atc_live_tempo_carry_back(atc_live_tempo *tempo, int64_t position) {
    atc_live_tempo_set(tempo, position, atc_live_tempo_at(tempo, ATC_NEVER));
}

#endif
