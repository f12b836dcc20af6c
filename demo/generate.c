// Plays the score into one WAV file per stem: its pickup, its bars and its tail.
#include "audiowrite/writer.h"
#include "base/host.h"
#include "base/maths.h"
#include "base/random.h"
#include "base/util.h"
#include "hall.h"
#include "score.h"

#include <stdio.h>
#include <stdlib.h>

#define ACCENT 1.35

enum {
    BEAT_FRAMES = DEMO_RATE * 60 / DEMO_TEMPO,
    TAIL_FRAMES = DEMO_RATE * 5 / 2,
    LAST_FADE_FRAMES = DEMO_RATE / 2,
};

typedef struct recording {
    float *samples;
    int64_t frames;
    uint64_t random;
} recording;

// Reads a pitch such as "F#4", and moves past it.
static double read_pitch(const char **text) {
    static const int semitones_from_a[] = {0, 2, -9, -7, -5, -4, -2};
    const char *at = *text;
    int semitones = semitones_from_a[*at++ - 'A'];
    if (*at == '#' || *at == 'b') {
        semitones += *at++ == '#' ? 1 : -1;
    }
    semitones += 12 * (*at++ - '4');
    *text = at;
    return 440 * atc_pow(2, semitones / 12.0);
}

static void record_word(recording *take, const demo_part *part, const char *word, size_t length,
                        double beat, double beats) {
    const int64_t start = (int64_t)(beat * BEAT_FRAMES + 0.5);
    const double level = part->level * (memchr(word, '!', length) != NULL ? ACCENT : 1);
    while (*word >= 'A' && *word <= 'G') {
        const demo_note note = {
            .voice = part->voice,
            .hertz = read_pitch(&word),
            .seconds = 0.95 * beats * 60 / DEMO_TEMPO,
            .level = level * (0.93 + 0.14 * atc_random_unit(&take->random)),
            .pan = part->pan,
            .seed = take->random,
        };
        demo_play(&note, take->samples + 2 * start, take->frames - start);
        word += *word == '+' ? 1 : 0;
    }
}

// Returns the beat on which the notes end.
static double record_notes(recording *take, const demo_part *part, double beat) {
    double beats = 1;
    for (const char *word = part->notes; *word != '\0'; word += strspn(word, " |")) {
        const size_t length = strcspn(word, " |");
        const char *colon = memchr(word, ':', length);
        beats = colon != NULL ? strtod(colon + 1, NULL) : beats;
        record_word(take, part, word, length, beat, beats);
        beat += beats;
        word += length;
    }
    return beat;
}

static void record_stem(recording *take, const demo_stem *stem) {
    for (size_t i = 0; i < DEMO_MOST_PARTS && stem->parts[i].notes != NULL; i++) {
        double beat = stem->pickup_beats + stem->parts[i].start;
        for (int repeat = 0; repeat < stem->parts[i].repeats; repeat++) {
            beat = record_notes(take, &stem->parts[i], beat);
        }
    }
    demo_add_hall(take->samples, take->frames, stem->hall);
    for (int64_t left = 0; left < LAST_FADE_FRAMES; left++) {
        float *frame = take->samples + 2 * (take->frames - 1 - left);
        frame[0] *= (float)left / LAST_FADE_FRAMES;
        frame[1] *= (float)left / LAST_FADE_FRAMES;
    }
}

static atc_status save(const recording *take, const char *path) {
    atc_host host;
    ATC_TRY(atc_host_resolve(NULL, &host));
    atc_audio_format format = atc_audio_format_defaults(ATC_CODEC_WAV, DEMO_RATE);
    format.samples = ATC_SAMPLES_S16;
    atc_audio_writer *writer = NULL;
    ATC_TRY(atc_audio_writer_open(&host, path, &format, &writer));
    // A failed write fails the commit too.
    (void)atc_audio_writer_write(writer, take->samples, take->frames);
    return atc_audio_writer_commit(writer);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fprintf(stderr, "usage: %s FOLDER\n", argv[0]);
        return 2;
    }
    atc_status status = ATC_OK;
    for (const demo_stem *stem = demo_stems; stem->name != NULL && status == ATC_OK; stem++) {
        recording take = {
            .frames = (stem->pickup_beats + 4 * stem->bars) * BEAT_FRAMES + TAIL_FRAMES,
            .random = atc_hash_text(stem->name),
        };
        take.samples = calloc((size_t)take.frames, 2 * sizeof(float));
        if (take.samples == NULL) {
            return 1;
        }
        char path[4096];
        (void)snprintf(path, sizeof path, "%s/%s.wav", argv[1], stem->name);
        record_stem(&take, stem);
        status = save(&take, path);
        free(take.samples);
    }
    return status == ATC_OK ? 0 : 1;
}
