// The player's test bench: builds a score, plays it through the public API, records the audio and
// the events, and compares them with what a test says should be heard.
//
// Every stem is its own noise, so a signal that is one frame early or late never matches.
#ifndef ATC_TESTS_PLAYER_RIG_H
#define ATC_TESTS_PLAYER_RIG_H

#include "attacca/player.h"
#include "base/util.h"
#include "support/testing.h"

// The default score: 8 kHz, 480 BPM, 4/4.
enum {
    RATE = 8000,
    BEAT = 1000,
    HALF_BEAT = 500,
    BAR = 4000,
    TEN_MS = 80,
    FIVE_MS = 40
};

typedef enum rig_storage {
    RIG_MEMORY,
    RIG_WAV,
    RIG_OGG
} rig_storage;

typedef struct rig_state {
    // Settings, to change before rig_start.
    atc_music_def def;
    atc_player_options options; // offline at first
    rig_storage storage;
    bool preload;
    int64_t block; // frames per render; 0 for sizes that vary
    bool hold;     // a pumped player gets no data
    bool stall;    // nothing polls
    test_host host;

    atc_music *music;
    atc_player *player;
    int64_t frame; // rendered so far
    float *out;
    atc_event *events;
    int32_t event_count;
} rig_state;

extern rig_state rig;

// Frees everything and goes back to an empty default score. A cmocka fixture; `state` is unused.
int rig_reset(void **state);
#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, rig_reset, rig_reset)

// Zeroed memory that lasts until rig_reset.
void *rig_allocate(size_t count, size_t size);

// ---- The score

// The audio of a body or a tail. Samples have magnitudes from 1/8 to 1/4 until a test changes them.
typedef struct rig_clip {
    char name[48];
    atc_samples_def audio;
    float *samples;
    int64_t downbeat, pass_frames;
    atc_stem_def *stem;
    bool tail;
    bool in_memory;   // whatever rig.storage says
    const char *path; // once it is written; set it to use another file
} rig_clip;

typedef struct rig_shape {
    const char *id;
    int32_t bars;
    bool loop;
    const char *then;
    atc_section_kind kind;
    double tempo;
    int64_t frames; // instead of bars
    double pickup;  // beats
    int64_t tail;   // frames
    bool bare;      // without a stem
} rig_shape;

// A section with one stem, on the layer "main", whose clip is named like the section.
#define rig_section(...) rig_add_section((rig_shape){.id = __VA_ARGS__})
#define rig_loop(...) rig_section(__VA_ARGS__, .loop = true)
#define rig_sting(...) rig_section(__VA_ARGS__, .kind = ATC_KIND_STINGER)
#define rig_segment(...) rig_section(__VA_ARGS__, .kind = ATC_KIND_TRANSITION)
atc_section_def *rig_add_section(rig_shape shape);

// Another stem, whose clip is "SECTION.LAYER", or just "SECTION" on the layer "main".
rig_clip *rig_stem(atc_section_def *section, const char *layer, int64_t frames);
// A tail file for a stem, named "CLIP.tail".
rig_clip *rig_tail(const rig_clip *body, int64_t frames);
// With `tail_frames` it is a tail point, whose clip is named like the marker.
atc_marker_def *rig_marker(atc_section_def *section, const char *name, int64_t frame, bool exit,
                           int64_t tail_frames);

rig_clip *rig_find(const char *name);
void rig_fill_sine(rig_clip *clip, double hz, double amplitude);
void rig_fill_inverse(rig_clip *clip, const rig_clip *of);

// Both find what exists already.
atc_layer_def *rig_layer(const char *id);
atc_parameter_def *rig_parameter(const char *name);

// A straight line from y0 at 0 to y1 at 1.
atc_curve_def *rig_curve(const char *layer, atc_curve_target target, const char *parameter,
                         double y0, double y1);

// A rule that fires while the discrete parameter "go" equals `go`; 0 gives it no condition.
atc_rule_def *rig_rule(const char *from, const char *to, int32_t go, atc_quantum quantum);
atc_comparison_def *rig_compare(const char *parameter, atc_operator op, double value);

// Where beat `beat` of a steady grid lies, by the documented formula.
int32_t rig_beat_frame(double beat, double tempo, int32_t denominator);

// ---- Playing

atc_music *rig_build(void); // the score as it is now, for the caller to close
void rig_load(void);        // creates the music
void rig_create(void);      // a new player with an empty recording, and the music if there is none
void rig_start(void);       // the same, playing
void rig_unload(void);      // closes the player and the music, and keeps the score

// Renders up to an output frame, pumping before each block and polling after it.
void rig_until(int64_t frame);
void rig_poll(void);

// Each renders up to `frame` and gives its command there.
void rig_set(int64_t frame, const char *parameter, float value);
void rig_goto(int64_t frame, const char *section, atc_quantum quantum);
void rig_stinger(int64_t frame, const char *stinger, atc_quantum quantum);
void rig_stop(int64_t frame, atc_quantum quantum);

atc_timing rig_timing(atc_quantum quantum);
atc_stats rig_stats(void);
atc_position rig_position(void);

// ---- What should be heard

typedef struct rig_fade {
    int64_t at, frames;
} rig_fade;

typedef struct rig_sound {
    const char *clip;
    int64_t at;          // the output frame of its first downbeat
    int32_t passes;      // one after another, overlapping; 0 for one
    int64_t from, until; // it is cut outside these output frames; an `until` of 0 cuts nothing
    rig_fade in, out;
    atc_fade_curve curve;
    double decibels;
} rig_sound;

// Adds a clip to the expected signal. Call it after rendering.
#define rig_hear(...) rig_add_sound((rig_sound){.clip = __VA_ARGS__})
void rig_add_sound(rig_sound sound);

// The expected signal, interleaved and as long as the recording.
double *rig_expected(void);
// Leaves some frames out of the comparison.
void rig_ignore(int64_t from, int64_t until);
// The left channel's recording over its expected value.
double rig_gain(int64_t frame);
// The recording's level between two frames, in decibels.
double rig_level(int64_t from, int64_t until);

#define assert_heard() assert_heard_within(1e-6)
#define assert_heard_exactly() assert_heard_within(0)
#define assert_heard_within(tolerance) rig_check_audio((tolerance), __FILE__, __LINE__)
void rig_check_audio(double tolerance, const char *file, int line);

// A recording that outlives its player, to compare others with.
typedef struct rig_take {
    int64_t frames;
    const float *out;
    const char *events;
} rig_take;

rig_take rig_keep(void);
#define assert_same_take(take, label) rig_check_take((take), (label), __FILE__, __LINE__)
void rig_check_take(rig_take take, const char *label, const char *file, int line);

// ---- Events

#define ONLY(type) (1U << (unsigned)ATC_EVENT_##type)
#define FLOW (ONLY(SECTION) | ONLY(STINGER) | ONLY(STOPPED) | ONLY(FINISHED))
#define PLANS (ONLY(SCHEDULED) | ONLY(CANCELLED) | ONLY(MISSED))
#define GRID (ONLY(BAR) | ONLY(BEAT))

// The recorded events of some types, as "0 section a, 0 bar 1, 0 beat 1.1, 7 scheduled b@4000".
#define assert_events(types, ...) rig_check_events(__FILE__, __LINE__, (types), __VA_ARGS__)
ATC_PRINTF(4, 5)
void rig_check_events(const char *file, int line, uint32_t types, const char *format, ...);

int32_t rig_count(atc_event_type type);
// The event of a type with this index among them; fails the test if there is none.
atc_event rig_event(atc_event_type type, int32_t index);

#endif
