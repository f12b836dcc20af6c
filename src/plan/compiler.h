// The state and the checks that the parts of the compiler share. The first error ends a compile.
#ifndef ATC_PLAN_COMPILER_H
#define ATC_PLAN_COMPILER_H

#include "plan/music.h"
#include "plan/names.h"
#include "plan/ranges.h"

// The layer of a stem that names none.
#define ATC_DEFAULT_LAYER "main"

// A section while it is compiled, with its lists in this build's layout.
typedef struct atc_draft {
    const atc_section_def *def;
    atc_plan_section *section;
    atc_place place;
    const atc_stem_def *stems;
    const atc_marker_def *markers;
    const atc_stem_def **marker_tails; // for each marker

    atc_tempo_point *tempos;
    atc_meter_point *meters;
    int32_t tempo_count, meter_count;

    const char *keys[ATC_MAX_LAYERS]; // of a stinger's stems
    int32_t key_count;
    int8_t stem_of_slot[ATC_MAX_LAYERS]; // a slot is a layer, or one of those keys
    bool lost_audio;                     // a body did not open, so its length is unknown
} atc_draft;

typedef struct atc_compiler {
    atc_music *music;
    atc_plan *plan;
    atc_music_def def;
    const atc_source_opener *opener;
    atc_reporter reporter;
    atc_arena scratch; // freed when the compile ends

    atc_plan_parameter *parameters;
    atc_plan_layer *layers;
    atc_draft *drafts;
    atc_names *section_names, *layer_names, *parameter_names;
    atc_names labels, markers; // scoped by parameter and by section
    atc_names unknown;         // names that have had their warning
    const atc_grid *common_grid;

    atc_names audio; // what has been asked for, to its source
    const atc_source **sources;
    size_t source_capacity;
    atc_arena resampler_arena;
    const struct atc_resampler *resampler;
    int32_t resampler_rate;
} atc_compiler;

// Zeroed room for `count` of what `pointer` points to; the caller returns if there is none.
#define ATC_NEW(arena, pointer, count)                                               \
    do {                                                                             \
        (pointer) = atc_arena_allocate((arena), (size_t)(count), sizeof *(pointer)); \
        if ((pointer) == NULL) {                                                     \
            return ATC_OUT_OF_MEMORY;                                                \
        }                                                                            \
    } while (0)

#define ATC_REFUSE(compiler, place, ...) \
    ATC_FAIL(atc_at(&(compiler)->reporter, place), ATC_INVALID_DATA, __VA_ARGS__)
#define ATC_WARN(compiler, place, ...) \
    atc_report_warning(atc_at(&(compiler)->reporter, place), __VA_ARGS__)

// Each of these checks `field` of the object at `parent`.
atc_status atc_check_number(atc_compiler *compiler, const atc_place *parent, const char *field,
                            double value, const atc_range *range);
atc_status atc_check_optional(atc_compiler *compiler, const atc_place *parent, const char *field,
                              double value, double unset, const atc_range *range);
atc_status atc_check_enum(atc_compiler *compiler, const atc_place *parent, const char *field,
                          int64_t value, int64_t last);
atc_status atc_check_given(atc_compiler *compiler, const atc_place *parent, const char *field,
                           const char *text);
atc_status atc_check_quantum(atc_compiler *compiler, const atc_place *parent, atc_quantum quantum,
                             int32_t every);

typedef struct atc_list {
    const atc_place *place;
    const char *things; // for messages, such as "sections"
    const void *items;
    int32_t count, limit;
} atc_list;

atc_status atc_check_list(atc_compiler *compiler, atc_list list);

// Checks a list of structs that start with their size, and gives it in this build's layout.
atc_status atc_read_list(atc_compiler *compiler, atc_list list, const void *defaults, size_t size,
                         const void **items);

// The same for a `type` with a *_defaults() function; the caller returns if it fails.
#define ATC_READ_LIST(compiler, type, out, ...)                                    \
    do {                                                                           \
        const type list_defaults = type##_defaults();                              \
        const void *list_items = NULL;                                             \
        ATC_TRY(atc_read_list((compiler), (atc_list){__VA_ARGS__}, &list_defaults, \
                              sizeof list_defaults, &list_items));                 \
        (out) = list_items;                                                        \
    } while (0)

// Copies a text into the music.
atc_status atc_keep_text(atc_compiler *compiler, const char *text, const char **kept);

// Keeps the id at `place` and enters it among `names`, refusing one that is there already.
atc_status atc_declare(atc_compiler *compiler, const atc_place *place, atc_names *names,
                       const char *id, int32_t index, const char **kept);

// Keeps a display name, which defaults to the id. Call it once every id is declared, as ids win.
atc_status atc_declare_name(atc_compiler *compiler, atc_names *names, const char *name,
                            const char *id, int32_t index, const char **kept);

typedef enum atc_noun {
    ATC_NOUN_SECTION,
    ATC_NOUN_LAYER,
    ATC_NOUN_PARAMETER,
    ATC_NOUN_LABEL,  // of parameter `owner`
    ATC_NOUN_MARKER, // of section `owner`
    ATC_NOUN_COUNT,
} atc_noun;

typedef struct atc_reference {
    const atc_place *place;
    const char *name;
    const char *otherwise; // what an unknown name costs, such as "the rule never fires"
    int32_t owner;
} atc_reference;

// An unknown name gives -1, and a warning the first time that it is met.
atc_status atc_resolve(atc_compiler *compiler, atc_noun noun, atc_reference reference,
                       int32_t *index);

// The same, also for a section that is not of `kind`.
atc_status atc_resolve_section(atc_compiler *compiler, atc_section_kind kind,
                               atc_reference reference, int32_t *index);

typedef struct atc_ranked {
    double key;
    int32_t index;
} atc_ranked;

// By key, then by index.
void atc_sort_ranked(atc_ranked *items, int32_t count);

// Completes a choice of `count` things that belongs to `key` of a section.
void atc_finish_choice(atc_compiler *compiler, const atc_plan_section *section, const char *key,
                       atc_plan_choice *choice);

// The steps of a compile, in order. Those before the audio touch no file.
atc_status atc_compile_parameters(atc_compiler *compiler);
atc_status atc_declare_sections(atc_compiler *compiler);
atc_status atc_compile_layers(atc_compiler *compiler);
atc_status atc_compile_curves(atc_compiler *compiler);
atc_status atc_compile_sections(atc_compiler *compiler);
atc_status atc_compile_rules(atc_compiler *compiler);
atc_status atc_finish_sources(atc_compiler *compiler, const atc_music_options *options);

// The parts of a section.
atc_status atc_check_time_signature(atc_compiler *compiler, const atc_place *parent,
                                    int32_t numerator, int32_t denominator);
atc_status atc_draft_maps(atc_compiler *compiler, atc_draft *draft);
atc_status atc_draft_stems(atc_compiler *compiler, atc_draft *draft);
atc_status atc_draft_markers(atc_compiler *compiler, atc_draft *draft);
atc_status atc_compile_grid(atc_compiler *compiler, atc_draft *draft);
atc_status atc_compile_stems(atc_compiler *compiler, atc_draft *draft);
atc_status atc_compile_length(atc_compiler *compiler, atc_draft *draft);
atc_status atc_compile_markers(atc_compiler *compiler, atc_draft *draft);

static inline const char *atc_stem_key(const atc_stem_def *stem) {
    return stem->layer == NULL ? ATC_DEFAULT_LAYER : stem->layer;
}

// The slot of a stem or a marker's tail once the section's stems are compiled, or -1.
int32_t atc_slot_of(const atc_compiler *compiler, const atc_draft *draft, const atc_stem_def *stem);

// Audio by path or from memory, and the stem that asks for it.
typedef struct atc_audio {
    const atc_place *place;
    const char *section, *layer;
    const char *path;
    const atc_samples_def *samples;
    bool tail;
} atc_audio;

// Gives a source's index, or -1 for silence. The first audio with a rate sets an unknown one.
atc_status atc_find_source(atc_compiler *compiler, atc_audio audio, int32_t *source);

static inline int64_t atc_source_frames(const atc_compiler *compiler, int32_t source) {
    return source < 0 ? 0 : compiler->sources[source]->frames;
}

static inline int64_t atc_longest_frames(const atc_compiler *compiler) {
    return (int64_t)ATC_MAX_SECONDS * compiler->plan->sample_rate;
}

#endif
