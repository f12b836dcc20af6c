// An atc_beat_grid that has been checked, as a fraction of frames to a beat.
#ifndef ATC_MIXER_BEAT_GRID_H
#define ATC_MIXER_BEAT_GRID_H

#include "attacca/controller.h"

typedef struct atc_pulse {
    int64_t frames, beats; // so many beats last exactly so many frames
    int64_t beats_per_bar, origin;
    int32_t sample_rate;
} atc_pulse;

atc_status atc_pulse_read(const atc_beat_grid *grid, atc_pulse *pulse);

// False if the line lies beyond the clock. Any quantum but a beat or a bar needs no pulse.
bool atc_pulse_after(const atc_pulse *pulse, int64_t frame, atc_quantum quantum, int64_t *line);

static inline bool atc_is_pulse_quantum(atc_quantum quantum) {
    return quantum == ATC_QUANTUM_BEAT || quantum == ATC_QUANTUM_BAR;
}

#endif
