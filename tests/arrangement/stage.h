// Plays a project at 48 kHz, on its synthesizer or on an instrument that notes every message. At
// the default 120 BPM a beat is 24,000 frames.
#ifndef ATC_TESTS_ARRANGEMENT_STAGE_H
#define ATC_TESTS_ARRANGEMENT_STAGE_H

#include "attacca/arrangement.h"
#include "synth/synth_rig.h"

#define BEAT ((int64_t)24000)
#define BAR (4 * BEAT)
#define STAGE_FRAMES (12 * SYNTH_RATE)

// JSON here is written with single quotes.
#define NOTE_WITH(id, beat, duration, key, more) \
    "{'type':'note','id':" #id ",'beat':" #beat ",'duration':" #duration ",'note':" #key more "}"
#define NOTE(id, beat, duration, key) NOTE_WITH(id, beat, duration, key, "")
#define CONTROL(id, beat, controls) \
    "{'type':'control','id':" #id ",'beat':" #beat ",'controls':{" controls "}}"
#define STOP(id, beat) "{'type':'stop','id':" #id ",'beat':" #beat "}"
#define LAYER_WITH(name, length, events, more) \
    "{'name':'" name "','length':" #length ",'events':[" events "]" more "}"
#define LAYER(name, length, events) LAYER_WITH(name, length, events, "")

// A sine that loses 96 dB in half a second once released. Keys 69, 81 and 93 are 1, 2 and 4 kHz,
// and up to three notes at STAGE_LEVEL pass the saturation untouched.
#define STAGE_LEVEL 0.14
#define STAGE_OPERATOR(level) \
    "{'ratio':1,'level':" #level ",'detune':0,'adsr':{'a':0,'d':0,'s':1,'r':0.5}}"
#define STAGE_VOICE                                                             \
    "{'algorithm':0,'feedback':0,'ops':[" STAGE_OPERATOR(0) "," STAGE_OPERATOR( \
        0) "," STAGE_OPERATOR(0) "," STAGE_OPERATOR(1) "]}"
#define STAGE_SOUND(more)                                                               \
    "'voices':{'brass':" STAGE_VOICE "},"                                               \
    "'settings':{'sampleRate':48000,'mixGain':0.2,'saturation':'soft-knee','tuning':{'" \
    "referenceHz':1000}" more "}"

#define SECTIONS(a, b)                                                   \
    "'sections':[{'name':'a','layers':[" a "]},{'name':'b','layers':[" b \
    "]},{'name':'rest','layers':[]}],'initialSection':'a'"
#define PROJECT_WITH(layers, a, b, more, settings) \
    "{'version':1,'layers':[" layers "]," SECTIONS(a, b) more "," STAGE_SOUND(settings) "}"
#define PROJECT(layers, a, b) PROJECT_WITH(layers, a, b, "", "")
#define SCORE_WITH(events, more) "{'version':1,'events':[" events "]" more "," STAGE_SOUND("") "}"

// A pad that both sections share, a drone that only the first has, and a lead for the second.
#define THREE_LAYERS                     \
    LAYER("pad", 16, NOTE(1, 0, 16, 69)) \
    "," LAYER("drone", 16, NOTE(1, 0, 7, 81)) "," LAYER("lead", 4, NOTE(1, 0, 4, 93))
#define THREE PROJECT(THREE_LAYERS, "'pad','drone'", "'pad','lead'")

#define HOW(...) (&(const atc_change){.size = sizeof(atc_change), __VA_ARGS__})
#define AT_ONCE .quantum = ATC_QUANTUM_IMMEDIATE
#define ON_BEAT .quantum = ATC_QUANTUM_BEAT

typedef struct heard_message {
    int64_t frame;
    atc_message message;
} heard_message;

// There is one. Opening it again closes it first.
typedef struct stage {
    test_host host;
    atc_project *project;
    atc_arrangement *arrangement;
    atc_instrument *probe; // its channels are the layers; its audio is all ones
    int64_t frame, probe_frame;
    int32_t block;
    float audio[2 * STAGE_FRAMES]; // of the first frames
    heard_message messages[8192];  // likewise
    int32_t message_count;
    atc_arrangement_event events[4096];
    int32_t event_count;
} stage;

extern stage the;

// Swaps the quotes.
atc_status stage_parse(const char *json, const atc_host *host, atc_project **project);

// Both start it playing. The second puts every layer on the probe.
void stage_open(const char *json);
void stage_probe(const char *json);

// The parts of those, for other options.
void stage_load(const char *json);
void stage_start(const atc_arrangement_options *options);

// Fails if anything is left allocated.
void stage_close(void);

// Renders up to a frame, and polls.
void stage_run(int64_t frame);
atc_arrangement_state stage_state(void);

// The amplitude of a key's sine around a frame.
double stage_level(int32_t key, int64_t frame);

// These check every frame on which a layer got a type of message, or an event came.
#define FRAMES(...) \
    (const int64_t[]){__VA_ARGS__}, sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t)
#define NO_FRAMES NULL, 0
#define expect_messages(layer, type, frames) \
    check_frames(layer, ATC_MESSAGE_##type, frames, __FILE__, __LINE__)
#define expect_events(type, frames) \
    check_frames(-1, ATC_ARRANGEMENT_##type, frames, __FILE__, __LINE__)
void check_frames(int32_t layer, int32_t type, const int64_t *frames, size_t count,
                  const char *file, int line);

// The latest of a type.
atc_arrangement_event stage_event(atc_arrangement_event_type type);

#endif
