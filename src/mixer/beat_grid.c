#include "mixer/beat_grid.h"

#include "base/sized.h"
#include "base/util.h"

#include <math.h>

atc_status atc_pulse_read(const atc_beat_grid *grid, atc_pulse *pulse) {
    atc_beat_grid read = atc_beat_grid_defaults();
    ATC_TRY(atc_sized_read(&read, sizeof read, grid));
    const uint32_t unit = (uint32_t)read.denominator;
    if (grid == NULL || read.sample_rate < ATC_MIN_SAMPLE_RATE ||
        read.sample_rate > ATC_MAX_SAMPLE_RATE || !(read.bpm >= 1 && read.bpm <= 1000) ||
        read.numerator < 1 || read.numerator > 32 || unit < 1 || unit > 32 ||
        (unit & (unit - 1)) != 0 || read.origin < 0) {
        return ATC_INVALID_ARGUMENT;
    }
    // Their product stays below 2^61, so a remainder of one times the other cannot overflow.
    *pulse = (atc_pulse){.frames = (int64_t)read.sample_rate * 240000,
                         .beats = llround(read.bpm * 1000) * read.denominator,
                         .beats_per_bar = read.numerator,
                         .origin = read.origin,
                         .sample_rate = read.sample_rate};
    return ATC_OK;
}

static bool frame_of_beat(const atc_pulse *pulse, int64_t beat, int64_t *frame) {
    const int64_t whole = beat / pulse->beats;
    const int64_t part =
        (2 * (beat % pulse->beats) * pulse->frames + pulse->beats) / (2 * pulse->beats);
    const int64_t room = INT64_MAX - pulse->origin;
    if (part > room || whole > (room - part) / pulse->frames) {
        return false;
    }
    *frame = pulse->origin + whole * pulse->frames + part;
    return true;
}

bool atc_pulse_after(const atc_pulse *pulse, int64_t frame, atc_quantum quantum, int64_t *line) {
    if (!atc_is_pulse_quantum(quantum) || frame < pulse->origin) {
        *line = atc_is_pulse_quantum(quantum) ? pulse->origin : frame;
        return true;
    }
    const int64_t step = quantum == ATC_QUANTUM_BAR ? pulse->beats_per_bar : 1;
    const int64_t elapsed = frame - pulse->origin;
    const int64_t beats = elapsed / pulse->frames * pulse->beats +
                          elapsed % pulse->frames * pulse->beats / pulse->frames;
    // The next line may round down onto this very frame.
    for (int64_t beat = (beats / step + 1) * step; frame_of_beat(pulse, beat, line); beat += step) {
        if (*line > frame) {
            return true;
        }
    }
    return false;
}

atc_status atc_beat_grid_frame(const atc_beat_grid *grid, int64_t beat, int64_t *frame) {
    atc_pulse pulse;
    ATC_TRY(beat < 0 || frame == NULL ? ATC_INVALID_ARGUMENT : atc_pulse_read(grid, &pulse));
    return frame_of_beat(&pulse, beat, frame) ? ATC_OK : ATC_LIMIT_EXCEEDED;
}

atc_status atc_beat_grid_after(const atc_beat_grid *grid, int64_t frame, atc_quantum quantum,
                               int64_t *line) {
    atc_pulse pulse;
    ATC_TRY(line == NULL || (uint32_t)quantum > ATC_QUANTUM_BAR ? ATC_INVALID_ARGUMENT
                                                                : atc_pulse_read(grid, &pulse));
    return atc_pulse_after(&pulse, frame, quantum, line) ? ATC_OK : ATC_LIMIT_EXCEEDED;
}
