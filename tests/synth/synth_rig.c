#include "synth/synth_rig.h"

#include "base/maths.h"
#include "base/random.h"
#include "support/heap.h"

#include <stdlib.h>

// The decimator's delay at low frequencies, in frames.
#define DELAY 1.75

synth_take synth_record(atc_instrument *synth, int32_t block, double seconds,
                        const atc_message *messages, size_t count) {
    static float tapes[4][2 * SYNTH_MAX_SECONDS * SYNTH_RATE];
    static size_t takes;
    float *tape = tapes[takes++ % ATC_COUNT(tapes)];
    synth_take take = {.audio = tape, .frames = lround(seconds * SYNTH_RATE)};
    assert_true(seconds <= SYNTH_MAX_SECONDS);
    atc_message *due = calloc(count + 1, sizeof *due);
    assert_non_null(due);
    uint64_t random = 7;
    size_t next = 0;
    for (int64_t done = 0; done < take.frames;) {
        const int64_t wanted = block > 0 ? block : (int64_t)(atc_random_next(&random) % 200);
        const int64_t frames = atc_min64(wanted, take.frames - done);
        size_t due_count = 0;
        for (; next < count && messages[next].offset < done + frames + (block == 0); next++) {
            due[due_count] = messages[next];
            due[due_count++].offset -= (uint32_t)done;
        }
        const int64_t calls = heap_calls();
        atc_instrument_render(synth, due, due_count, tape + 2 * done, (size_t)frames);
        assert_int_equal(heap_calls(), calls);
        done += frames;
    }
    free(due);
    atc_instrument_get_stats(synth, &take.stats);
    take.sounding = atc_instrument_is_sounding(synth);
    atc_instrument_destroy(synth);
    return take;
}

atc_fm_options fm_options_for(const atc_fm_voice *voice) {
    atc_fm_options options = atc_fm_options_defaults();
    options.voices = voice;
    options.voice_count = 1;
    options.reference_hz = 1000;
    return options;
}

synth_take fm_record(const atc_fm_options *options, double seconds, const atc_message *messages,
                     size_t count) {
    atc_instrument *synth = NULL;
    assert_ok(atc_fm_create(options, &synth));
    return synth_record(synth, 480, seconds, messages, count);
}

synth_take fm_play(const atc_fm_voice *voice, double seconds, const atc_message *messages,
                   size_t count) {
    const atc_fm_options options = fm_options_for(voice);
    return fm_record(&options, seconds, messages, count);
}

double synth_partial(synth_take take, double hertz, double middle, double span) {
    const int64_t frames = lround(span * SYNTH_RATE);
    const int64_t first = lround((middle - span / 2) * SYNTH_RATE + DELAY);
    assert_true(first >= 0 && first + frames <= take.frames);
    double real = 0;
    double imaginary = 0;
    for (int64_t i = 0; i < frames; i++) {
        const double window = 1 - cos(2 * ATC_PI * (double)i / (double)frames);
        const double angle = 2 * ATC_PI * hertz * (double)i / SYNTH_RATE;
        real += window * take.audio[2 * (first + i)] * cos(angle);
        imaginary += window * take.audio[2 * (first + i)] * sin(angle);
    }
    return 2 * hypot(real, imaginary) / (double)frames;
}

double synth_level(synth_take take, double middle) {
    const int64_t frames = 192;
    const int64_t first = lround(middle * SYNTH_RATE + DELAY) - frames / 2;
    assert_true(first >= 0 && first + frames <= take.frames);
    double power = 0;
    for (int64_t i = 0; i < frames; i++) {
        const double sample = take.audio[2 * (first + i)];
        power += (1 - cos(2 * ATC_PI * (double)i / (double)frames)) * sample * sample;
    }
    return sqrt(2 * power / (double)frames);
}

// From the zero crossings on each side.
double synth_hertz(synth_take take, double middle) {
    const int64_t centre = lround(middle * SYNTH_RATE + DELAY);
    assert_true(centre >= 100 && centre + 100 < take.frames);
    double first = 0;
    double last = 0;
    int32_t crossings = 0;
    for (int64_t i = centre - 100; i < centre + 100; i++) {
        const double here = take.audio[2 * i];
        const double next = take.audio[2 * i + 2];
        if ((here < 0) != (next < 0)) {
            last = (double)i + here / (here - next);
            first = crossings++ == 0 ? last : first;
        }
    }
    assert_true(crossings > 1);
    return (crossings - 1) / 2.0 * SYNTH_RATE / (last - first);
}
