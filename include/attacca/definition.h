// A piece of adaptive music as C structs: everything that a .mmusic manifest can say.
//
// Parts refer to each other by id or name. A null string means "not given". The library copies
// what it needs, so a definition may be freed once atc_music_create returns. All the elements of
// one array must have the same `size`.
#ifndef ATTACCA_DEFINITION_H
#define ATTACCA_DEFINITION_H

#include "attacca/base.h"
#include "attacca/time.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ATC_MAX_LAYERS 16
#define ATC_MAX_SECTIONS 4096
#define ATC_MAX_RULES 4096
#define ATC_MAX_PARAMETERS 256
#define ATC_MAX_CHOICES 64 // sections in one `then`, or takes of one stem

// For a fade or an entry that should take its documented default.
#define ATC_UNSET (-1)

// Volumes at or below this many decibels are silence.
#define ATC_SILENCE_DB (-80)

// As a destination: the section that played before the current one.
#define ATC_PREVIOUS "@previous"

// The places where a change may land. A section's end is a quantum of every kind.
typedef enum atc_quantum {
    ATC_QUANTUM_DEFAULT = 0,
    ATC_QUANTUM_IMMEDIATE,
    ATC_QUANTUM_BEAT,
    ATC_QUANTUM_BAR,
    ATC_QUANTUM_BARS, // a multiple of `every` bars from the start of the pass
    ATC_QUANTUM_SECTION_END,
    ATC_QUANTUM_EXIT_MARKER,
} atc_quantum;

// Where a transition enters its destination.
typedef enum atc_entry {
    ATC_ENTRY_DEFAULT = 0,
    ATC_ENTRY_START,
    ATC_ENTRY_SYNC,   // as many beats in as the source was left
    ATC_ENTRY_RESUME, // where the destination was last left
    ATC_ENTRY_MARKER,
} atc_entry;

typedef enum atc_fade_curve {
    ATC_FADE_DEFAULT = 0,
    ATC_FADE_LINEAR,
    ATC_FADE_EQUAL_POWER,
    ATC_FADE_EXPONENTIAL,
} atc_fade_curve;

// How one of several sections or takes is picked. Shuffle and random never repeat a pick at once.
typedef enum atc_order {
    ATC_ORDER_RANDOM = 0, // by weight
    ATC_ORDER_SHUFFLE,    // each once, then again in a new order
    ATC_ORDER_SEQUENCE,
} atc_order;

typedef enum atc_parameter_kind {
    ATC_PARAMETER_CONTINUOUS = 0,
    ATC_PARAMETER_DISCRETE,
    ATC_PARAMETER_LABELED,
} atc_parameter_kind;

typedef struct atc_parameter_def {
    uint32_t size;
    atc_parameter_kind kind;
    const char *name;
    double min, max; // ignored with labels
    double default_value;
    // Units per second, for continuous parameters; 0 jumps.
    double seek_speed;
    double rise_speed, fall_speed; // ATC_UNSET for seek_speed
    const char *const *labels;
    int32_t label_count;
} atc_parameter_def;

static inline atc_parameter_def atc_parameter_def_defaults(void) {
    ATC_SIZED(atc_parameter_def, def);
    def.max = 1;
    def.rise_speed = ATC_UNSET;
    def.fall_speed = ATC_UNSET;
    return def;
}

typedef enum atc_filter {
    ATC_FILTER_NONE = 0,
    ATC_FILTER_LOWPASS,
    ATC_FILTER_HIGHPASS,
} atc_filter;

typedef struct atc_layer_def {
    uint32_t size;
    atc_filter filter;
    const char *id;
    const char *name;
    // A volume that curves change waits for this quantum (default: immediate), then fades.
    atc_quantum quantum;
    int32_t every;
    double fade_beats; // 0 for about 10 ms
} atc_layer_def;

static inline atc_layer_def atc_layer_def_defaults(void) {
    ATC_SIZED(atc_layer_def, def);
    def.every = 1;
    return def;
}

typedef enum atc_curve_target {
    ATC_TARGET_VOLUME = 0, // decibels; several curves multiply
    ATC_TARGET_CUTOFF,     // hertz; the most closed of several curves wins
} atc_curve_target;

typedef enum atc_curve_shape {
    ATC_SHAPE_LINEAR = 0,
    ATC_SHAPE_SMOOTH,
} atc_curve_shape;

typedef struct atc_curve_def {
    uint32_t size;
    atc_curve_target target;
    const char *layer;
    const char *parameter;
    const double *points; // pairs of parameter value and target value
    int32_t point_count;  // pairs
    atc_curve_shape shape;
} atc_curve_def;

static inline atc_curve_def atc_curve_def_defaults(void) {
    ATC_SIZED(atc_curve_def, def);
    return def;
}

// Audio that is already in memory.
typedef struct atc_samples_def {
    uint32_t size;
    int32_t channels;     // 1 or 2
    const float *samples; // interleaved
    int64_t frames;
    int32_t sample_rate; // 0 for the music's
} atc_samples_def;

static inline atc_samples_def atc_samples_def_defaults(void) {
    ATC_SIZED(atc_samples_def, def);
    def.channels = 2;
    return def;
}

// One layer's audio in one section, from a path or from memory. Several stems that name one layer
// are alternative takes, of which each pass plays one.
typedef struct atc_stem_def {
    uint32_t size;
    const char *layer;
    const char *path;
    const atc_samples_def *samples;
    // Without a tail of its own, whatever follows the section's end in the body is the tail.
    const char *tail_path;
    const atc_samples_def *tail_samples;
    int64_t entry_frames; // the downbeat, in the body's own frames; ATC_UNSET for pickup_beats
    double weight;        // among takes
    atc_order order;      // among takes; the first take's counts
    bool drop_tail;       // what follows the section's end in the body is not played
} atc_stem_def;

static inline atc_stem_def atc_stem_def_defaults(void) {
    ATC_SIZED(atc_stem_def, def);
    def.entry_frames = ATC_UNSET;
    def.weight = 1;
    return def;
}

typedef struct atc_marker_def {
    uint32_t size;
    bool exit;
    // Leaving here cuts the body and plays `tails` (each one's tail_path or tail_samples).
    bool tail_point;
    const char *name;
    int64_t frame; // from the downbeat; ATC_UNSET to use `beat`
    double beat;   // the section's beats, from 0
    const atc_stem_def *tails;
    int32_t tail_count;
} atc_marker_def;

static inline atc_marker_def atc_marker_def_defaults(void) {
    ATC_SIZED(atc_marker_def, def);
    def.frame = ATC_UNSET;
    return def;
}

typedef struct atc_choice_def {
    uint32_t size;
    const char *section;
    double weight;
} atc_choice_def;

static inline atc_choice_def atc_choice_def_defaults(void) {
    ATC_SIZED(atc_choice_def, def);
    def.weight = 1;
    return def;
}

typedef enum atc_section_kind {
    ATC_KIND_SECTION = 0,
    ATC_KIND_TRANSITION, // a segment, played once between two sections
    ATC_KIND_STINGER,    // a one-shot over the music
} atc_section_kind;

typedef struct atc_section_def {
    uint32_t size;
    atc_section_kind kind;
    const char *id;
    const char *name;

    // The length is length_frames, or else bars, or else that of the longest stem.
    int64_t length_frames;
    int32_t bars;
    double pickup_beats;

    // Zero or empty for the music's tempo and signature.
    double tempo;
    int32_t numerator, denominator;
    const atc_tempo_point *tempo_map;
    int32_t tempo_point_count;
    const atc_meter_point *meter_map;
    int32_t meter_point_count;

    bool loop;
    bool loop_pickup; // false plays the pickup on entry only
    int32_t
        loop_count; // passes before `then` or the end, whatever `loop` says; 0 leaves it to `loop`
    const char *then;
    const atc_choice_def *then_choices; // instead of `then`
    int32_t then_choice_count;
    atc_order then_order;
    double min_dwell_beats; // rules do not leave the section sooner

    const atc_stem_def *stems;
    int32_t stem_count;
    const atc_marker_def *markers;
    int32_t marker_count;

    // Stingers only.
    atc_quantum quantum; // default: beat
    int32_t every;
    double cooldown_seconds; // the least time between two of its downbeats
    double duck_db;          // the music's level under it; 0 or less
    double duck_attack_seconds, duck_release_seconds;
} atc_section_def;

static inline atc_section_def atc_section_def_defaults(void) {
    ATC_SIZED(atc_section_def, def);
    def.loop_pickup = true;
    def.every = 1;
    def.duck_attack_seconds = 0.05;
    def.duck_release_seconds = 0.3;
    return def;
}

typedef enum atc_operator {
    ATC_EQUAL = 0,
    ATC_NOT_EQUAL,
    ATC_LESS,
    ATC_LESS_OR_EQUAL,
    ATC_GREATER,
    ATC_GREATER_OR_EQUAL,
} atc_operator;

typedef struct atc_comparison_def {
    uint32_t size;
    atc_operator op;
    const char *parameter;
    const char *label; // instead of `value`
    double value;
} atc_comparison_def;

static inline atc_comparison_def atc_comparison_def_defaults(void) {
    ATC_SIZED(atc_comparison_def, def);
    return def;
}

// A transition. It fires when every one of `all` and at least one of `any` is true. With neither,
// it never fires by itself and only lends its settings to atc_player_goto.
typedef struct atc_rule_def {
    uint32_t size;
    const char *const *from; // none, or "*", for any section
    int32_t from_count;
    const char *to; // or ATC_PREVIOUS
    const atc_comparison_def *all;
    int32_t all_count;
    const atc_comparison_def *any;
    int32_t any_count;
    bool always; // fires without any comparison

    atc_quantum quantum; // default: bar
    int32_t every;
    atc_entry entry;
    const char *entry_marker;
    double fade_out_beats, fade_in_beats; // or ATC_UNSET
    atc_fade_curve fade_curve;
    const char *segment;
    const char *stinger;
    double min_dwell_beats; // like the section's; the longer one counts

    const char *const *except; // sections that it does not leave, whatever `from` says
    int32_t except_count;
} atc_rule_def;

static inline atc_rule_def atc_rule_def_defaults(void) {
    ATC_SIZED(atc_rule_def, def);
    def.every = 1;
    def.fade_out_beats = ATC_UNSET;
    def.fade_in_beats = ATC_UNSET;
    return def;
}

typedef struct atc_music_def {
    uint32_t size;
    const char *uid;     // tells saved state which music it belongs to
    int32_t sample_rate; // 0 for the first stem's
    double tempo;        // required unless every section has its own
    int32_t numerator, denominator;
    const char *start; // default: the first playable section

    const atc_section_def *sections;
    int32_t section_count;
    const atc_layer_def *layers; // default: the layers that stems name
    int32_t layer_count;
    const atc_parameter_def *parameters;
    int32_t parameter_count;
    const atc_curve_def *curves;
    int32_t curve_count;
    const atc_rule_def *rules;
    int32_t rule_count;
} atc_music_def;

static inline atc_music_def atc_music_def_defaults(void) {
    ATC_SIZED(atc_music_def, def);
    def.numerator = 4;
    def.denominator = 4;
    return def;
}

#ifdef __cplusplus
}
#endif

#endif
