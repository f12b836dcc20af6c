// A sampler on a generated bank, and what it has played so far. Times are in seconds.
#ifndef ATC_TESTS_SAMPLER_TAKE_H
#define ATC_TESTS_SAMPLER_TAKE_H

#include "attacca/sampler.h"
#include "sampler/listening.h"
#include "sampler/sf2_builder.h"

#define TAKE_SECONDS 8
#define TAKE_HERTZ 480.0
#define TAKE_DB (-9.031) // of the sine, in the centre at full volume
#define TAKE_MARK 0.5    // the sine's peak, and the plateau's height

// The samples of take_bank.
enum {
    SINE = 0, // TAKE_HERTZ, looped
    PLATEAU,  // constant, looped
    STAIRS,   // 100 frames, the nth of which is (n + 1) / 256; loops from 20 to 30
};

typedef struct take {
    test_host host;
    atc_bank *bank;
    atc_instrument *sampler;
    size_t frames;
    float audio[2 * TAKE_SECONDS * LISTENING_RATE];
} take;

sf2_builder take_bank(void);

// Dry, at 0 dB.
atc_sampler_options take_options(void);

// There is one take at a time. These put every channel at full volume, and free any builder.
take *take_open(const char *path, atc_sampler_options options);
take *take_start(sf2_builder *builder);
take *take_start_with(sf2_builder *builder, atc_sampler_options options);

// Checks that nothing leaked.
void take_end(take *own);

void take_send(take *own, atc_message message);
void take_until(take *own, double time);
atc_instrument_stats take_stats(const take *own);

// On channel 0.
void take_on(take *own, int32_t key, float velocity);
void take_off(take *own, int32_t key);
void take_control(take *own, int32_t controller, float value);
void take_program(take *own, int32_t program);

// Plays on for a tenth of a second, and measures its last part: decibels above TAKE_DB on the left,
// or cents above TAKE_HERTZ.
double take_level(take *own);
double take_cents(take *own);

#endif
