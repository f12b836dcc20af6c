#include "kit.h"

#include <math.h>
#include <stdlib.h>

#define TAU 6.283185307179586
#define VOICES 32
#define CHOKE_FRAMES (SAMPLE_RATE / 200) // a fade, as a cut would click

const drum drums[DRUM_COUNT] = {
    {"kick", 36, 0, 0.50, 0.42, 170, 48, 0, 0}, {"snare", 38, 0, 0.30, 0.15, 260, 180, 0.20, 1200},
    {"clap", 39, 0, 0.25, 0, 0, 0, 0.20, 700},  {"tom", 45, 0, 0.60, 0.25, 190, 105, 0.01, 2000},
    {"hat", 42, 1, 0.08, 0, 0, 0, 0.14, 7000},  {"open", 46, 1, 1.00, 0, 0, 0, 0.11, 6000},
};

typedef struct voice {
    const drum *drum;
    const float *next;
    int frames_left;
    float gain, fade; // the fade is taken from the gain on every frame
} voice;

typedef struct kit {
    float sounds[DRUM_COUNT][SAMPLE_RATE];
    voice voices[VOICES];
} kit;

static int frames_of(const drum *which) {
    return (int)(which->seconds * SAMPLE_RATE);
}

static void synthesize(const drum *which, float *sound) {
    uint32_t random = (uint32_t)which->key;
    double phase = 0;
    double low = 0;
    for (int i = 0; i < frames_of(which); i++) {
        const double time = (double)i / SAMPLE_RATE;
        const double part = time / which->seconds;
        const double sweep = (which->first_hertz - which->last_hertz) * exp(-40 * time);
        phase += TAU * (which->last_hertz + sweep) / SAMPLE_RATE;
        random = random * 1664525 + 1013904223;
        const double white = random / 2147483648.0 - 1;
        low += (1 - exp(-TAU * which->noise_hertz / SAMPLE_RATE)) * (white - low);
        sound[i] = (float)((which->tone * sin(phase) + which->noise * (white - low)) *
                           exp(-4 * part) * (1 - part));
    }
}

static void strike(kit *self, int index, float velocity) {
    const drum *which = &drums[index];
    voice *chosen = self->voices;
    for (voice *each = self->voices; each < self->voices + VOICES; each++) {
        if (which->choke_group != 0 && each->frames_left > CHOKE_FRAMES &&
            each->drum->choke_group == which->choke_group) {
            each->frames_left = CHOKE_FRAMES;
            each->fade = each->gain / (float)each->frames_left;
        }
        chosen = each->frames_left < chosen->frames_left ? each : chosen;
    }
    *chosen = (voice){which, self->sounds[index], frames_of(which),
                      .gain = velocity * velocity / (127 * 127)};
}

static void mix(kit *self, float *out, size_t from, size_t to) {
    for (voice *each = self->voices; each < self->voices + VOICES; each++) {
        for (size_t i = from; i < to && each->frames_left > 0; i++, each->frames_left--) {
            out[2 * i + 1] = out[2 * i] += *each->next++ * each->gain;
            each->gain -= each->fade;
        }
    }
}

// Plays up to each message's frame, then obeys it. Drums ring out, so note-offs mean nothing.
static void render(void *context, const atc_instrument_block *block) {
    memset(block->out, 0, 2 * block->frames * sizeof *block->out);
    size_t done = 0;
    for (size_t i = 0; i < block->message_count; i++) {
        const atc_message *message = &block->messages[i];
        const size_t until = message->offset < block->frames ? message->offset : block->frames;
        mix(context, block->out, done, until);
        done = until;
        for (int index = 0; index < DRUM_COUNT; index++) {
            if (message->type == ATC_MESSAGE_NOTE_ON && message->number == drums[index].key) {
                strike(context, index, message->value);
            }
        }
    }
    mix(context, block->out, done, block->frames);
}

static bool is_sounding(const void *context) {
    const kit *self = context;
    for (int i = 0; i < VOICES; i++) {
        if (self->voices[i].frames_left > 0) {
            return true;
        }
    }
    return false;
}

atc_instrument *kit_create(void) {
    kit *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    for (int index = 0; index < DRUM_COUNT; index++) {
        synthesize(&drums[index], self->sounds[index]);
    }
    atc_instrument_def def = atc_instrument_def_defaults();
    def.sample_rate = SAMPLE_RATE;
    def.context = self;
    def.render = render;
    def.is_sounding = is_sounding;
    def.destroy = free;
    atc_instrument *instrument = NULL;
    if (atc_instrument_create(&def, &instrument) != ATC_OK) {
        free(self);
    }
    return instrument;
}
