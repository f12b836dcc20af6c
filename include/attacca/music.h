// A loaded piece of music. It never changes, so any thread may read it and any number of players
// may share it. Strings that it returns live as long as it does.
#ifndef ATTACCA_MUSIC_H
#define ATTACCA_MUSIC_H

#include "attacca/base.h"
#include "attacca/definition.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct atc_music atc_music;

typedef struct atc_music_options {
    uint32_t size;
    const atc_host *host;                // copied; players of this music use it too
    bool preload;                        // decode every stem into memory now
    const char *const *preload_sections; // or only the stems of these
    int32_t preload_section_count;
    atc_cpu cpu; // for decoding and rate conversion
} atc_music_options;

static inline atc_music_options atc_music_options_defaults(void) {
    ATC_SIZED(atc_music_options, options);
    return options;
}

// Opens a .mmusic manifest or a .mpack pack; the runtime-only library opens packs alone. Blocks on
// file access. `options` may be null. On failure *music is null and a diagnostic gives the cause.
// A missing stem or an unknown reference is a warning: the rest plays.
ATC_API atc_status atc_music_open(const char *path, const atc_music_options *options,
                                  atc_music **music);

// Opens a pack that is in memory, at any alignment, and checks all of its Vorbis audio. The bytes
// are borrowed, not copied: keep them unchanged until the music and its last player are gone.
ATC_API atc_status atc_music_open_memory(const void *bytes, size_t size,
                                         const atc_music_options *options, atc_music **music);

// Builds music from C structs, with the checks of atc_music_open. Stem paths are used as given; in
// the runtime-only library they must lead to Ogg Vorbis at the music's rate.
ATC_API atc_status atc_music_create(const atc_music_def *def, const atc_music_options *options,
                                    atc_music **music);

// Gives up your hold on the music, which is freed once its last player is gone too. Null is fine.
ATC_API void atc_music_close(atc_music *music);

typedef struct atc_music_info {
    const char *uid; // empty when it has none
    int32_t sample_rate;
    int32_t start_section;
    int32_t section_count, layer_count, parameter_count, rule_count;
    int32_t file_count;    // distinct audio files that opened
    int32_t missing_files; // those that did not
    int32_t warning_count;
    uint64_t preloaded_bytes;
    uint64_t table_bytes; // decoder tables, shared by stems encoded alike
    uint64_t index_bytes; // seek indexes
} atc_music_info;

typedef struct atc_section_info {
    const char *id;
    const char *name;
    atc_section_kind kind;
    bool loop;
    int32_t loop_count;
    int32_t then_count;
    int32_t marker_count;
    uint32_t layer_mask; // bit n is set when layer n has audio here
    double tempo;        // at its start, like the signature
    int32_t numerator, denominator;
    double bars;
    int64_t length_frames, pickup_frames, tail_frames;
} atc_section_info;

typedef struct atc_layer_info {
    const char *id;
    const char *name;
    atc_filter filter;
} atc_layer_info;

typedef struct atc_parameter_info {
    const char *name;
    atc_parameter_kind kind;
    float min, max, default_value;
    float rise_speed, fall_speed;
    int32_t label_count;
    const char *const *labels;
} atc_parameter_info;

typedef struct atc_marker_info {
    const char *name;
    int64_t frame;
    bool exit, tail_point;
} atc_marker_info;

typedef struct atc_rule_info {
    bool usable;        // false when it names something unknown, and so does nothing
    bool automatic;     // it fires by itself; otherwise it only serves atc_player_goto
    bool to_previous;   // it leads to ATC_PREVIOUS
    int32_t to;         // or -1
    int32_t from_count; // 0 for any section
    int32_t all_count, any_count;
    atc_quantum quantum;
    int32_t every;
    atc_entry entry;
    int32_t entry_marker; // among the destination's, with ATC_ENTRY_MARKER
    atc_fade_curve fade_curve;
    int32_t segment, stinger;             // or -1
    double fade_out_beats, fade_in_beats; // or ATC_UNSET
    double min_dwell_beats;
    int32_t except_count; // sections that a rule from any section does not leave
} atc_rule_info;

typedef struct atc_comparison_info {
    int32_t parameter;
    atc_operator op;
    float value; // a label's is its index
} atc_comparison_info;

// The index of an id or a name, or -1.
ATC_API int32_t atc_music_find_section(const atc_music *music, const char *name);
ATC_API int32_t atc_music_find_layer(const atc_music *music, const char *name);
ATC_API int32_t atc_music_find_parameter(const atc_music *music, const char *name);

// The section that choice `index` of a section's `then` names, or -1.
ATC_API int32_t atc_music_then(const atc_music *music, int32_t section, int32_t index);

// The section that entry `index` of a rule's `from` names, or -1. Those in `except` are left out.
ATC_API int32_t atc_music_rule_from(const atc_music *music, int32_t rule, int32_t index);

// For a rule from any section: the section that entry `index` of its `except` names, or -1.
ATC_API int32_t atc_music_rule_except(const atc_music *music, int32_t rule, int32_t index);

// Call these through the wrappers below. An index out of range is ATC_INVALID_ARGUMENT.
ATC_API atc_status atc_music_info_sized(const atc_music *music, atc_music_info *info, size_t size);
ATC_API atc_status atc_music_section_sized(const atc_music *music, int32_t index,
                                           atc_section_info *info, size_t size);
ATC_API atc_status atc_music_layer_sized(const atc_music *music, int32_t index,
                                         atc_layer_info *info, size_t size);
ATC_API atc_status atc_music_parameter_sized(const atc_music *music, int32_t index,
                                             atc_parameter_info *info, size_t size);
ATC_API atc_status atc_music_marker_sized(const atc_music *music, int32_t section, int32_t index,
                                          atc_marker_info *info, size_t size);
ATC_API atc_status atc_music_rule_sized(const atc_music *music, int32_t index, atc_rule_info *info,
                                        size_t size);
ATC_API atc_status atc_music_comparison_sized(const atc_music *music, int32_t rule, int32_t index,
                                              atc_comparison_info *info, size_t size);

static inline atc_status atc_music_get_info(const atc_music *music, atc_music_info *info) {
    return atc_music_info_sized(music, info, sizeof *info);
}

static inline atc_status atc_music_get_section(const atc_music *music, int32_t index,
                                               atc_section_info *info) {
    return atc_music_section_sized(music, index, info, sizeof *info);
}

static inline atc_status atc_music_get_layer(const atc_music *music, int32_t index,
                                             atc_layer_info *info) {
    return atc_music_layer_sized(music, index, info, sizeof *info);
}

static inline atc_status atc_music_get_parameter(const atc_music *music, int32_t index,
                                                 atc_parameter_info *info) {
    return atc_music_parameter_sized(music, index, info, sizeof *info);
}

// Markers are in order of time.
static inline atc_status atc_music_get_marker(const atc_music *music, int32_t section,
                                              int32_t index, atc_marker_info *info) {
    return atc_music_marker_sized(music, section, index, info, sizeof *info);
}

static inline atc_status atc_music_get_rule(const atc_music *music, int32_t index,
                                            atc_rule_info *info) {
    return atc_music_rule_sized(music, index, info, sizeof *info);
}

// A rule's `all` comparisons come first, then its `any`.
static inline atc_status atc_music_get_comparison(const atc_music *music, int32_t rule,
                                                  int32_t index, atc_comparison_info *info) {
    return atc_music_comparison_sized(music, rule, index, info, sizeof *info);
}

#ifdef __cplusplus
}
#endif

#endif
