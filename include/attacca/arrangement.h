// Arrangements: layers of notes that loop on one beat grid and are synthesized as they play. The
// game switches sections, layers and gains on musical boundaries, and bends the tempo.
//
// A project is the music, and never changes; an arrangement plays one. Positions and lengths are in
// quarter notes. Names are 1 to 64 letters, digits, _ and -.
#ifndef ATTACCA_ARRANGEMENT_H
#define ATTACCA_ARRANGEMENT_H

#include "attacca/player.h"
#include "attacca/synth.h"
#include "attacca/time.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ATC_PROJECT_MAX_LAYERS 16
#define ATC_PROJECT_MAX_SECTIONS 32
#define ATC_PROJECT_MAX_EVENTS 65536 // in all its layers
#define ATC_PROJECT_MAX_TEMPO_POINTS 1024

// ---- Defining a project

typedef enum atc_project_event_type {
    ATC_PROJECT_NOTE = 0,
    ATC_PROJECT_CONTROL, // changes a note, held or ringing out; if early, at its start
    ATC_PROJECT_STOP,    // ends a note early
} atc_project_event_type;

typedef struct atc_project_event {
    uint32_t size;
    atc_project_event_type type;
    int64_t id;     // from 1: a note's own, unique in its layer, or that of the note that is meant
    double quarter; // a layer's notes start inside its length
    // Of a note.
    double duration;   // above 0; it may outlast the loop
    double key;        // 0 to 127, and may have a fraction
    double velocity;   // 0 to 1
    double pan;        // -1 to 1
    const char *voice; // null for "brass"
    int32_t priority;  // 0 to 127
    // Of a control. ATC_NOTE_GAIN is for scores only: in a layer, use the expression.
    const atc_note_control *control;
} atc_project_event;

static inline atc_project_event atc_project_event_defaults(void) {
    ATC_SIZED(atc_project_event, event);
    event.velocity = 1;
    return event;
}

static inline atc_project_event atc_project_note(int64_t id, double quarter, double duration,
                                                 double key, const char *voice) {
    atc_project_event event = atc_project_event_defaults();
    event.id = id;
    event.quarter = quarter;
    event.duration = duration;
    event.key = key;
    event.voice = voice;
    return event;
}

typedef struct atc_project_layer {
    uint32_t size;
    const char *name;
    double length; // 1/1024 to 256
    const atc_project_event *events;
    int32_t event_count;
    int32_t priority; // 0 to 127: the least that its notes have
    double gain;      // 0 to 1
} atc_project_layer;

static inline atc_project_layer atc_project_layer_defaults(void) {
    ATC_SIZED(atc_project_layer, layer);
    layer.length = 4;
    layer.gain = 1;
    return layer;
}

typedef struct atc_project_section {
    uint32_t size;
    const char *name;
    const char *const *layers; // may be none
    int32_t layer_count;
} atc_project_section;

static inline atc_project_section atc_project_section_defaults(void) {
    ATC_SIZED(atc_project_section, section);
    return section;
}

typedef struct atc_project_voice {
    uint32_t size;
    const char *name;
    const atc_fm_voice *voice; // null for the FM preset of that name
} atc_project_voice;

static inline atc_project_voice atc_project_voice_defaults(void) {
    ATC_SIZED(atc_project_voice, voice);
    return voice;
}

// Layers and sections, or else a score: events that play once.
typedef struct atc_project_def {
    uint32_t size;
    const atc_project_layer *layers;
    const atc_project_section *sections;
    const char *initial_section;
    const atc_project_event *events; // of a score
    const atc_project_voice *voices; // up to ATC_FM_MAX_VOICES; every note's must be here
    const atc_tempo_point *tempo_map;
    int32_t layer_count, section_count, event_count, voice_count, tempo_point_count;
    int32_t numerator, denominator;

    // The synthesizer, as in atc_fm_options.
    int32_t sample_rate; // 8,000 to 96,000
    atc_fm_quality quality;
    int32_t polyphony; // 1 to 32
    atc_fm_stealing stealing;
    atc_fm_saturation saturation; // not ATC_FM_LINEAR
    bool dc_block;
    double mix_gain, reference_hz;
    const double *key_cents;
} atc_project_def;

static inline atc_project_def atc_project_def_defaults(void) {
    ATC_SIZED(atc_project_def, def);
    def.numerator = 4;
    def.denominator = 4;
    def.sample_rate = 44100;
    def.quality = ATC_FM_STANDARD;
    def.polyphony = 8;
    def.mix_gain = 1;
    def.reference_hz = 440;
    return def;
}

// ---- Projects. Any thread but the audio thread; any number of arrangements may share one.

typedef struct atc_project atc_project;

// These four copy all that they are given, `host` too, which may be null. Anything unknown or out
// of range is an error. On failure *project is null and a diagnostic gives the cause.
ATC_API atc_status atc_project_create(const atc_project_def *def, const atc_host *host,
                                      atc_project **project);

// A .mpack in memory, at any alignment.
ATC_API atc_status atc_project_open_memory(const void *bytes, size_t size, const atc_host *host,
                                           atc_project **project);

// A .opm.json or a .mpack file. This and the next two are left out of builds without json-c.
ATC_API atc_status atc_project_open(const char *path, const atc_host *host, atc_project **project);

// The text of a .opm.json file.
ATC_API atc_status atc_project_parse(const char *text, size_t size, const atc_host *host,
                                     atc_project **project);

// Writes the canonical .opm.json text and a zero byte, and sets `length` to the text's. If they do
// not fit in `capacity` the result is ATC_BUFFER_TOO_SMALL, and `text` may be null.
ATC_API atc_status atc_project_write(const atc_project *project, char *text, size_t capacity,
                                     size_t *length);

// Gives up your hold on the project, which is freed once its last arrangement is gone too. Null is
// fine.
ATC_API void atc_project_close(atc_project *project);

// Call these through the wrappers below.
ATC_API atc_status atc_project_def_sized(const atc_project *project, atc_project_def *def,
                                         size_t size);
ATC_API atc_status atc_project_layer_sized(const atc_project *project, int32_t index,
                                           atc_project_layer *layer, size_t size);
ATC_API atc_status atc_project_section_sized(const atc_project *project, int32_t index,
                                             atc_project_section *section, size_t size);

// An item of an array of structs that the library gives you, such as a layer's events. Use it in
// place of array[index]: the items lie as far apart as their `size`, which a release may raise.
#define ATC_PROJECT_ITEM(type, array, index) \
    ((const type *)(const void *)((const char *)(array) + (size_t)(index) * (array)->size))

// What these point to lives as long as the project, and may be given to atc_project_create. Read
// their arrays of structs with ATC_PROJECT_ITEM.
static inline atc_status atc_project_get_def(const atc_project *project, atc_project_def *def) {
    return atc_project_def_sized(project, def, sizeof *def);
}

static inline atc_status atc_project_get_layer(const atc_project *project, int32_t index,
                                               atc_project_layer *layer) {
    return atc_project_layer_sized(project, index, layer, sizeof *layer);
}

static inline atc_status atc_project_get_section(const atc_project *project, int32_t index,
                                                 atc_project_section *section) {
    return atc_project_section_sized(project, index, section, sizeof *section);
}

// ---- Playing
//
// Threads. atc_arrangement_render belongs to the audio thread and the rest to the control thread:
// any thread, but one at a time. No call waits for the other thread. Commands apply together, in
// order, on the first frame of the next render, and one that fails changes nothing.
//
// Frames count everything rendered since the arrangement was created.

// Commands that may wait for a render, and changes that may wait for their boundaries. One more is
// ATC_QUEUE_FULL.
#define ATC_ARRANGEMENT_MAX_PENDING 256
#define ATC_ARRANGEMENT_MAX_FADE_SECONDS 10

typedef struct atc_arrangement atc_arrangement;

// Gives a layer to an instrument of yours, in place of the project's synthesizer.
typedef struct atc_layer_instrument {
    uint32_t size;
    const char *layer; // null for a score's notes
    // At the arrangement's sample rate, and borrowed until that is destroyed. The arrangement
    // renders it, and ends no notes but its own.
    atc_instrument *instrument;
    int32_t channel;
    // False: the layer's gain scales the instrument's output, which suits any instrument. True: it
    // is sent as ATC_MESSAGE_CHANNEL_GAIN, so that other channels may play other layers.
    bool shared;
} atc_layer_instrument;

static inline atc_layer_instrument atc_layer_instrument_defaults(void) {
    ATC_SIZED(atc_layer_instrument, instrument);
    return instrument;
}

typedef struct atc_arrangement_options {
    uint32_t size;
    int32_t sample_rate; // 8,000 to 192,000; 0 for the project's
    atc_cpu cpu;
    int32_t event_capacity; // events that may wait for a poll, up to 65,536
    const atc_layer_instrument *instruments;
    int32_t instrument_count;
} atc_arrangement_options;

static inline atc_arrangement_options atc_arrangement_options_defaults(void) {
    ATC_SIZED(atc_arrangement_options, options);
    options.event_capacity = 1024;
    return options;
}

// Allocates all that playing will need, from the project's host, and keeps the project alive. It
// starts stopped. `options` may be null. On failure *arrangement is null.
ATC_API atc_status atc_arrangement_create(atc_project *project,
                                          const atc_arrangement_options *options,
                                          atc_arrangement **arrangement);

// Not while it or its instruments render. They get note-offs for what it holds. Null is fine.
ATC_API void atc_arrangement_destroy(atc_arrangement *arrangement);

// Audio thread. Writes `frames` of interleaved stereo to `out`, which needs no special alignment.
// Never allocates, frees, locks or logs, whether or not you poll. The output does not depend on how
// you divide it into blocks.
ATC_API void atc_arrangement_render(atc_arrangement *arrangement, float *out, size_t frames);

// Starts at quarter 0, or goes on from a pause. Does nothing while it plays.
ATC_API atc_status atc_arrangement_play(atc_arrangement *arrangement);

// Ends the held notes, which ring out and do not come back. Fades and pending changes wait.
ATC_API atc_status atc_arrangement_pause(atc_arrangement *arrangement);

// Ends the held notes, drops what is pending, and returns to quarter 0 and the initial section.
// Gains, tempo and swing stay as you last asked. The _now call also cuts the tails, in 5 ms.
ATC_API atc_status atc_arrangement_stop(atc_arrangement *arrangement);
ATC_API atc_status atc_arrangement_stop_now(atc_arrangement *arrangement);

// Makes the commands that follow apply on a frame, however the blocks fall, until it is called with
// ATC_NOW. Commands keep their order, so each also waits for the timed ones before it.
ATC_API atc_status atc_arrangement_at(atc_arrangement *arrangement, int64_t frame);

// When a change lands, and how. Null means the next bar line, with no fade.
typedef struct atc_change {
    uint32_t size;
    atc_quantum quantum; // immediate, beat (the signature's unit) or bar
    double quarters;     // instead, a multiple of 1/1024 to 256 quarter notes; or 0
    double fade_seconds; // a straight line, from wherever the level is
    // The notes of a layer that leaves last their own length. Otherwise they end with the fade.
    bool preserve_notes;
    // For atc_arrangement_set_layer: edits the section last asked for, so that it holds whenever
    // that section plays again.
    bool remember;
} atc_change;

static inline atc_change atc_change_defaults(void) {
    ATC_SIZED(atc_change, change);
    return change;
}

// Each lands on the first boundary that has not been rendered, or at once if nothing plays, and
// ATC_ARRANGEMENT_SCHEDULED says which. It overrules earlier calls that would land there or later,
// for the layers that it concerns. A layer that stays is not touched. A name that the project lacks
// is ATC_UNKNOWN_NAME.
ATC_API atc_status atc_arrangement_switch_section(atc_arrangement *arrangement, const char *section,
                                                  const atc_change *change);
ATC_API atc_status atc_arrangement_set_layer(atc_arrangement *arrangement, const char *layer,
                                             bool enabled, const atc_change *change);

// From 0 to 1. It multiplies the layer's notes and tails, on top of their expression.
ATC_API atc_status atc_arrangement_set_layer_gain(atc_arrangement *arrangement, const char *layer,
                                                  double gain, const atc_change *change);

// 1 to 1,000 BPM from now on, in place of the tempo map and of any ramp under way.
ATC_API atc_status atc_arrangement_set_tempo(atc_arrangement *arrangement, double bpm);

// Follows other points, which count from quarter 0, from the present position on. Allocates. It
// takes up to ATC_PROJECT_MAX_TEMPO_POINTS, and otherwise fails like atc_tempo_map_create.
ATC_API atc_status atc_arrangement_set_tempo_map(atc_arrangement *arrangement,
                                                 const atc_tempo_point *points, int32_t count);

// Moves notes and controls by atc_swing from now on: a step of 1/1024 to 16 quarter notes, and a
// ratio of 0.05 to 0.95. None is lost or repeated. Boundaries and beats stay straight.
ATC_API atc_status atc_arrangement_set_swing(atc_arrangement *arrangement, double step,
                                             double ratio);

// A new project that starts with what you last asked for, landed or not: that section with those
// layers, and the gains and the tempo. It holds no position, fade or swing. Allocates.
ATC_API atc_status atc_arrangement_capture(atc_arrangement *arrangement, atc_project **project);

// ---- Events and state

typedef enum atc_change_type {
    ATC_CHANGE_SECTION = 0,
    ATC_CHANGE_LAYER,
    ATC_CHANGE_GAIN,
} atc_change_type;

typedef enum atc_arrangement_event_type {
    // Each change is scheduled, in the order of the calls, and then applied or cancelled.
    ATC_ARRANGEMENT_SCHEDULED = 0,
    ATC_ARRANGEMENT_APPLIED,
    ATC_ARRANGEMENT_CANCELLED,
    ATC_ARRANGEMENT_SECTION, // the first or a different section begins
    ATC_ARRANGEMENT_BAR,
    ATC_ARRANGEMENT_BEAT,
    // These come once the tails have died away.
    ATC_ARRANGEMENT_PAUSED,
    ATC_ARRANGEMENT_STOPPED,
    ATC_ARRANGEMENT_FINISHED, // a score's end, which leaves it stopped
} atc_arrangement_event_type;

typedef struct atc_arrangement_event {
    atc_arrangement_event_type type;
    int64_t frame;
    double quarter; // of a change, its boundary; otherwise the position
    int64_t at;     // the frame of `quarter`, if no pause or change of tempo comes first
    int64_t bar;    // of `quarter`, from 1, like the beat
    int32_t beat;
    atc_change_type change;
    int32_t index;    // of the section or the layer, or -1
    const char *name; // likewise; never null, and it lives as long as the project
    double value;     // a gain, or 1 or 0 for a layer that comes or goes
} atc_arrangement_event;

typedef struct atc_arrangement_state {
    atc_state state; // ATC_STATE_ENDING while tails ring after a stop
    int64_t frame;   // the next to be rendered
    double quarter;  // paused, where it will go on
    int64_t bar;     // from 1, like the beat
    int32_t beat;
    double bpm;
    int32_t section, target_section; // now, and once all that is pending has landed; -1 in a score
    uint32_t layers, target_layers;  // likewise; bit n is set when layer n plays
    float gains[ATC_PROJECT_MAX_LAYERS];  // that have landed
    float levels[ATC_PROJECT_MAX_LAYERS]; // where their fades are
    int32_t pending_count;
    // The tempo that you last asked for, valid until you ask for another; see ATC_PROJECT_ITEM.
    const atc_tempo_point *tempo_map;
    int32_t tempo_point_count;
    int32_t voices;          // sounding now
    uint64_t priority_drops; // notes that were refused, as every voice had a higher priority
    uint64_t stolen_voices;
    uint64_t skipped_notes; // past the 128 that a layer may start in 10 ms
    uint64_t dropped_events;
} atc_arrangement_state;

// Call these through the wrappers below.
ATC_API bool atc_arrangement_poll_sized(atc_arrangement *arrangement, atc_arrangement_event *event,
                                        size_t size);
ATC_API atc_status atc_arrangement_state_sized(atc_arrangement *arrangement,
                                               atc_arrangement_state *state, size_t size);
ATC_API bool atc_arrangement_pending_sized(atc_arrangement *arrangement, int32_t index,
                                           atc_arrangement_event *change, size_t size);

// Takes the oldest event, or returns false. When the queue is full, new ones are dropped and
// counted.
static inline bool atc_arrangement_poll(atc_arrangement *arrangement,
                                        atc_arrangement_event *event) {
    return atc_arrangement_poll_sized(arrangement, event, sizeof *event);
}

// As of the last render.
static inline atc_status atc_arrangement_get_state(atc_arrangement *arrangement,
                                                   atc_arrangement_state *state) {
    return atc_arrangement_state_sized(arrangement, state, sizeof *state);
}

// The pending changes of the state that you last got, soonest first; false past the last.
static inline bool atc_arrangement_get_pending(atc_arrangement *arrangement, int32_t index,
                                               atc_arrangement_event *change) {
    return atc_arrangement_pending_sized(arrangement, index, change, sizeof *change);
}

#ifdef __cplusplus
}
#endif

#endif
