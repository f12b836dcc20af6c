#include "sequence/live_tempo.h"

// From the end, where the present nearly always is.
static int32_t count_through(const atc_live_tempo *tempo, int64_t position) {
    int32_t count = tempo->count;
    while (count > 0 && tempo->positions[count - 1] > position) {
        count--;
    }
    return count;
}

void atc_live_tempo_set(atc_live_tempo *tempo, int64_t position, double bpm) {
    tempo->count = count_through(tempo, position - 1);
    if (atc_live_tempo_at(tempo, position) == bpm) {
        return;
    }
    if (tempo->count == ATC_LIVE_TEMPO_POINTS) {
        const size_t kept = (size_t)--tempo->count;
        memmove(tempo->positions, tempo->positions + 1, kept * sizeof *tempo->positions);
        memmove(tempo->bpms, tempo->bpms + 1, kept * sizeof *tempo->bpms);
    }
    tempo->positions[tempo->count] = position;
    tempo->bpms[tempo->count++] = bpm;
}

double atc_live_tempo_at(const atc_live_tempo *tempo, int64_t position) {
    const int32_t count = count_through(tempo, position);
    return count == 0 ? 0 : tempo->bpms[count - 1];
}

int64_t atc_live_tempo_next(const atc_live_tempo *tempo, int64_t position) {
    const int32_t count = count_through(tempo, position);
    return count == tempo->count ? ATC_NEVER : tempo->positions[count];
}
