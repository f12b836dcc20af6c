#include "check/signal.h"

static float sample_peak(const atc_sound *sound, int64_t from, int64_t to) {
    float peak = 0;
    for (int64_t i = atc_max64(from, sound->first); i < to; i++) {
        const float height = atc_frame_peak(sound->samples + 2 * i);
        peak = height > peak ? height : peak;
    }
    return peak;
}

static bool is_silent(const atc_sound *sound, int64_t frame) {
    return frame >= sound->first && frame < sound->end &&
           atc_frame_peak(sound->samples + 2 * frame) < ATC_SILENCE;
}

atc_silence atc_silence_around(const atc_sound *sound, int64_t from, int64_t to) {
    static const float still_sounding = 0.01F; // -40 dBFS
    atc_silence longest = {0};
    int64_t at = from;
    while (is_silent(sound, at) && is_silent(sound, at - 1)) {
        at--;
    }
    for (; at <= to && at < sound->end; at++) {
        const int64_t start = at;
        while (is_silent(sound, at)) {
            at++;
        }
        if (at - start > longest.frames) {
            longest = (atc_silence){.start = start, .frames = at - start};
        }
    }
    longest.abrupt =
        sample_peak(sound, longest.start - sound->rate / 50, longest.start) > still_sounding;
    return longest;
}

void atc_raise_peak(ebur128_state *meter, const atc_sound *sound, atc_peak *peak) {
    // Oversampling is slow, and music does not rise 4 dB between two samples.
    static const double worth_measuring = 0.63;
    enum {
        BLOCK = 256
    };
    int64_t fed_until = sound->first;
    for (int64_t at = sound->first + ATC_PEAK_HISTORY; at < sound->end; at += BLOCK) {
        const int64_t end = atc_min64(at + BLOCK, sound->end);
        const float highest = sample_peak(sound, at - ATC_PEAK_HISTORY, end);
        if (highest <= worth_measuring * peak->height) {
            continue;
        }
        if (fed_until != at) {
            (void)ebur128_add_frames_float(meter, sound->samples + 2 * (at - ATC_PEAK_HISTORY),
                                           ATC_PEAK_HISTORY);
        }
        (void)ebur128_add_frames_float(meter, sound->samples + 2 * at, (size_t)(end - at));
        fed_until = end;
        double sides[2] = {0};
        (void)ebur128_prev_true_peak(meter, 0, &sides[0]);
        (void)ebur128_prev_true_peak(meter, 1, &sides[1]);
        if (fmax(sides[0], sides[1]) > peak->height) {
            *peak = (atc_peak){fmax(sides[0], sides[1]), at - ATC_PEAK_HISTORY};
            while (peak->frame < end - 1 &&
                   atc_frame_peak(sound->samples + 2 * peak->frame) < highest) {
                peak->frame++;
            }
        }
    }
}

double atc_loudness(const atc_sound *sound, int64_t from, int64_t to) {
    from = atc_max64(from, sound->first);
    to = atc_min64(to, sound->end);
    if (to <= from) {
        return -INFINITY;
    }
    ebur128_state *meter = ebur128_init(2, (unsigned long)sound->rate, EBUR128_MODE_I);
    double loudness = NAN;
    if (meter != NULL) {
        (void)ebur128_add_frames_float(meter, sound->samples + 2 * from, (size_t)(to - from));
        (void)ebur128_loudness_global(meter, &loudness);
        ebur128_destroy(&meter);
    }
    return loudness;
}
