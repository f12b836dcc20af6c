// The tag of every stored field of a project. A released tag keeps its meaning and its default for
// ever.
#include "arrangement/stored.h"
#include "pack/schema_macros.h"

_Static_assert(sizeof(atc_fm_voice) <= ATC_MAX_RECORD_STRUCT, "the largest struct must fit");

// One tag for each operator, from `tag` on.
#define NTH(member, n) \
    { ATC_FIELD_DOUBLE, offsetof(OWNER, member) + (n) * sizeof(double), 0, NULL }
#define FOUR(tag, member)                                                               \
    [tag] = NTH(member, 0), [(tag) + 1] = NTH(member, 1), [(tag) + 2] = NTH(member, 2), \
    [(tag) + 3] = NTH(member, 3)

#define OWNER atc_fm_envelope
static const atc_field envelope_fields[] = {
    [1] = ONE(DOUBLE, attack),  [2] = ONE(DOUBLE, decay),        [3] = ONE(DOUBLE, sustain),
    [4] = ONE(DOUBLE, release), [5] = ONE(DOUBLE, sustain_fall),
};
static const atc_schema envelope_schema = SCHEMA(envelope_fields, NULL);
#undef OWNER

#define OWNER atc_fm_operator
static const atc_field operator_fields[] = {
    [1] = ONE(DOUBLE, ratio),
    [2] = ONE(DOUBLE, level),
    [3] = ONE(DOUBLE, detune),
    [4] = PART(NESTED, envelope, envelope_schema),
    [5] = ONE(DOUBLE, velocity_sensitivity),
    [6] = ONE(DOUBLE, frequency),
    [7] = ONE(DOUBLE, rate_key_scale),
    [8] = ONE(DOUBLE, noise_rate),
    [9] = ONE(DOUBLE, left_db),
    [10] = ONE(DOUBLE, right_db),
    [11] = ONE(INT32, breakpoint),
    [12] = ONE(INT32, wave),
};
static void set_operator(void *record) {
    *(OWNER *)record = atc_fm_voice_defaults().operators[0];
}
static const atc_schema operator_schema = SCHEMA(operator_fields, set_operator);
#undef OWNER

#define OWNER atc_fm_voice
static const atc_field fm_voice_fields[] = {
    [1] = {ATC_FIELD_CHARS, offsetof(OWNER, name), ATC_FM_MAX_NAME + 1, NULL},
    [2] = ONE(INT32, algorithm),
    [3] = ONE(INT32, feedback),
    [4] = ONE(DOUBLE, index),
    [5] = ONE(DOUBLE, pan),
    [6] = PART(NESTED, operators[0], operator_schema),
    [7] = PART(NESTED, operators[1], operator_schema),
    [8] = PART(NESTED, operators[2], operator_schema),
    [9] = PART(NESTED, operators[3], operator_schema),
    [10] = ONE(DOUBLE, lfo.rate),
    [11] = ONE(DOUBLE, lfo.am_depth),
    [12] = ONE(DOUBLE, lfo.pm_depth),
    [13] = ONE(DOUBLE, lfo.delay),
    [14] = ONE(DOUBLE, lfo.phase),
    FOUR(15, lfo.am_targets),
    FOUR(19, lfo.pm_targets),
    [23] = ONE(INT32, lfo.wave),
    [24] = ONE(BOOL, lfo.global),
    [25] = ONE(DOUBLE, pitch_envelope.attack),
    [26] = ONE(DOUBLE, pitch_envelope.decay),
    [27] = ONE(DOUBLE, pitch_envelope.release),
    [28] = ONE(DOUBLE, pitch_envelope.initial),
    [29] = ONE(DOUBLE, pitch_envelope.peak),
    [30] = ONE(DOUBLE, pitch_envelope.sustain),
    [31] = ONE(DOUBLE, pitch_envelope.final),
};
DEFAULTS(fm_voice, atc_fm_voice_defaults)
static const atc_schema fm_voice_schema = SCHEMA(fm_voice_fields, set_fm_voice);
#undef OWNER

#define OWNER atc_project_voice
static const atc_field voice_fields[] = {
    [1] = ONE(TEXT, name),
    [2] = PART(RECORD, voice, fm_voice_schema),
};
DEFAULTS(voice, atc_project_voice_defaults)
static const atc_schema voice_schema = SCHEMA(voice_fields, set_voice);
#undef OWNER

#define OWNER atc_note_control
static const atc_field control_fields[] = {
    [1] = ONE(INT32, changes),
    [2] = ONE(DOUBLE, glide),
    [3] = ONE(DOUBLE, ramp),
    [4] = ONE(DOUBLE, pitch),
    [5] = ONE(DOUBLE, expression),
    [6] = ONE(DOUBLE, gain),
    [7] = ONE(DOUBLE, pan),
    [8] = ONE(DOUBLE, modulation),
    [9] = ONE(DOUBLE, feedback),
    [10] = ONE(DOUBLE, lfo_rate),
    [11] = ONE(DOUBLE, am_depth),
    [12] = ONE(DOUBLE, pm_depth),
    FOUR(13, levels),
    FOUR(17, ratios),
    FOUR(21, frequencies),
    [25] = PART(NESTED, envelopes[0], envelope_schema),
    [26] = PART(NESTED, envelopes[1], envelope_schema),
    [27] = PART(NESTED, envelopes[2], envelope_schema),
    [28] = PART(NESTED, envelopes[3], envelope_schema),
};
DEFAULTS(control, atc_note_control_defaults)
static const atc_schema control_schema = SCHEMA(control_fields, set_control);
#undef OWNER

#define OWNER atc_project_event
static const atc_field event_fields[] = {
    [1] = ONE(INT32, type),     [2] = ONE(INT64, id),
    [3] = ONE(DOUBLE, quarter), [4] = ONE(DOUBLE, duration),
    [5] = ONE(DOUBLE, key),     [6] = ONE(DOUBLE, velocity),
    [7] = ONE(DOUBLE, pan),     [8] = ONE(TEXT, voice),
    [9] = ONE(INT32, priority), [10] = PART(RECORD, control, control_schema),
};
DEFAULTS(event, atc_project_event_defaults)
static const atc_schema event_schema = SCHEMA(event_fields, set_event);
#undef OWNER

#define OWNER atc_project_layer
static const atc_field layer_fields[] = {
    [1] = ONE(TEXT, name),
    [2] = ONE(DOUBLE, length),
    [3] = LIST(events, event_count, event_schema),
    [4] = ONE(INT32, priority),
    [5] = ONE(DOUBLE, gain),
};
DEFAULTS(layer, atc_project_layer_defaults)
static const atc_schema layer_schema = SCHEMA(layer_fields, set_layer);
#undef OWNER

#define OWNER atc_project_section
static const atc_field section_fields[] = {
    [1] = ONE(TEXT, name),
    [2] = TWO(TEXTS, layers, layer_count),
};
DEFAULTS(section, atc_project_section_defaults)
static const atc_schema section_schema = SCHEMA(section_fields, set_section);
#undef OWNER

#define OWNER atc_stored_project
static const atc_field project_fields[] = {
    [1] = LIST(def.layers, def.layer_count, layer_schema),
    [2] = LIST(def.sections, def.section_count, section_schema),
    [3] = ONE(TEXT, def.initial_section),
    [4] = LIST(def.events, def.event_count, event_schema),
    [5] = LIST(def.voices, def.voice_count, voice_schema),
    [6] = LIST(def.tempo_map, def.tempo_point_count, atc_tempo_point_schema),
    [7] = ONE(INT32, def.numerator),
    [8] = ONE(INT32, def.denominator),
    [9] = ONE(INT32, def.sample_rate),
    [10] = ONE(INT32, def.quality),
    [11] = ONE(INT32, def.polyphony),
    [12] = ONE(INT32, def.stealing),
    [13] = ONE(INT32, def.saturation),
    [14] = ONE(BOOL, def.dc_block),
    [15] = ONE(DOUBLE, def.mix_gain),
    [16] = ONE(DOUBLE, def.reference_hz),
    [17] = TWO(PAIRS, def.key_cents, cent_pairs),
};
static void set_project(void *record) {
    ((OWNER *)record)->def = atc_project_def_defaults();
}
const atc_schema atc_stored_project_schema = SCHEMA(project_fields, set_project);
#undef OWNER
