// Plays an SFZ instrument from a script, and checks one measurement of the audio.
#ifndef ATC_TESTS_SFZ_PROBE_H
#define ATC_TESTS_SFZ_PROBE_H

#include "sampler/take.h"

typedef enum probe_measure {
    CENTS = 0, // above 440 Hz
    PEAK,      // of filtered noise, in cents above `hertz`
    LEVEL,     // decibels above the instrument `sample=440.wav`, on the left
    LEVEL_RIGHT,
    TONE,   // the same, of `hertz` alone
    VOICES, // a stereo sample takes two
} probe_measure;

#define SILENT (-1000) // anything below -45 dB

typedef struct probe {
    // As for probe_file; or, if it has a `<`, the text, with the suite's samples at hand.
    const char *instrument;
    // Words: nKEY[:VELOCITY], oKEY (off), cNUMBER:VALUE, bBEND, aPRESSURE, pKEY:PRESSURE,
    // gPROGRAM, hCHANNEL, r (reset) and @SECONDS. What is measured lies around the last time.
    const char *script;
    probe_measure measure;
    double expected, tolerance;
    double hertz;
} probe;

// A file of the public suite: "2/05/03" is version 2's folder 05, file 03.
const char *probe_file(const char *name);

take *probe_open(const char *instrument, int32_t sample_rate);

// Returns the script's last time.
double probe_play(take *own, const char *script);

double probe_measure_of(const probe *each);
void probe_check(const probe *probes, size_t count);

#define CHECK_PROBES(...)                                      \
    do {                                                       \
        static const probe probes[] = {__VA_ARGS__};           \
        probe_check(probes, sizeof probes / sizeof probes[0]); \
    } while (0)

#endif
