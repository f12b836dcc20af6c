#include "synth/fm_fields.h"

#define RANGE(min, max, unit) \
    { min, max, false, "use a number from " #min " to " #max unit }

const atc_range atc_fm_range_eighth = {0, 7, true, "use a whole number from 0 to 7"};
const atc_range atc_fm_range_key = {0, 127, true, "use a key from 0 to 127"};
const atc_range atc_fm_range_unit = RANGE(0, 1, "");

static const atc_range radians = RANGE(0, 16, " radians");
static const atc_range pan = RANGE(-1, 1, "");
static const atc_range ratio = RANGE(0.125, 32, "");
static const atc_range detune = RANGE(-1200, 1200, " cents");
static const atc_range sensitivity = RANGE(0, 48, " dB");
static const atc_range frequency = RANGE(1, 20000, " Hz");
static const atc_range halvings = RANGE(0, 4, "");
static const atc_range noise_rate = RANGE(20, 20000, " Hz");
static const atc_range key_slope = RANGE(0, 24, " dB");
static const atc_range seconds = RANGE(0, 10, " seconds");
static const atc_range fall = RANGE(0.01, 100, " seconds");
static const atc_range lfo_rate = RANGE(0, 20, " Hz");
static const atc_range depth = RANGE(0, 1200, " cents");
static const atc_range cents = RANGE(-4800, 4800, " cents");
static const atc_range wave = {0, ATC_FM_NOISE, true, "use an atc_fm_wave"};
static const atc_range lfo_wave = {0, ATC_FM_LFO_NOISE, true, "use an atc_fm_lfo_wave"};

const atc_fm_field atc_fm_voice_fields[] = {
    {"modIndex", offsetof(atc_fm_voice, index), &radians, 1, ATC_FM_OPTIONAL},
    {"pan", offsetof(atc_fm_voice, pan), &pan, 8, ATC_FM_OPTIONAL},
    {0}};

#define AT(member) offsetof(atc_fm_operator, member)
const atc_fm_field atc_fm_operator_fields[] = {
    {"ratio", AT(ratio), &ratio, 1, ATC_FM_REQUIRED},
    {"level", AT(level), &atc_fm_range_unit, 1, ATC_FM_REQUIRED},
    {"detune", AT(detune), &detune, 1, ATC_FM_REQUIRED},
    {"velocitySensitivity", AT(velocity_sensitivity), &sensitivity, 3, ATC_FM_OPTIONAL},
    {"frequency", AT(frequency), &frequency, 5, ATC_FM_OR_ZERO},
    {"rateKeyScale", AT(rate_key_scale), &halvings, 5, ATC_FM_OPTIONAL},
    {"noiseRate", AT(noise_rate), &noise_rate, 7, ATC_FM_OPTIONAL},
    {0}};
const atc_fm_field atc_fm_key_scale_fields[] = {
    {"leftDbPerOctave", AT(left_db), &key_slope, 2, ATC_FM_REQUIRED},
    {"rightDbPerOctave", AT(right_db), &key_slope, 2, ATC_FM_REQUIRED},
    {0}};
#undef AT

#define AT(member) offsetof(atc_fm_envelope, member)
const atc_fm_field atc_fm_envelope_fields[] = {
    {"a", AT(attack), &seconds, 1, ATC_FM_REQUIRED},
    {"d", AT(decay), &seconds, 1, ATC_FM_REQUIRED},
    {"s", AT(sustain), &atc_fm_range_unit, 1, ATC_FM_REQUIRED},
    {"r", AT(release), &seconds, 1, ATC_FM_REQUIRED},
    {"sr", AT(sustain_fall), &fall, 8, ATC_FM_OR_ZERO},
    {0}};
#undef AT

#define AT(member) offsetof(atc_fm_lfo, member)
const atc_fm_field atc_fm_lfo_fields[] = {
    {"rate", AT(rate), &lfo_rate, 1, ATC_FM_REQUIRED},
    {"amDepth", AT(am_depth), &atc_fm_range_unit, 1, ATC_FM_REQUIRED},
    {"pmDepth", AT(pm_depth), &depth, 1, ATC_FM_REQUIRED},
    {"delay", AT(delay), &seconds, 5, ATC_FM_OPTIONAL},
    {"phase", AT(phase), &atc_fm_range_unit, 5, ATC_FM_OPTIONAL},
    {0}};
#undef AT

#define AT(member) offsetof(atc_fm_pitch_envelope, member)
const atc_fm_field atc_fm_pitch_fields[] = {{"a", AT(attack), &seconds, 5, ATC_FM_REQUIRED},
                                            {"d", AT(decay), &seconds, 5, ATC_FM_REQUIRED},
                                            {"r", AT(release), &seconds, 5, ATC_FM_REQUIRED},
                                            {"initial", AT(initial), &cents, 5, ATC_FM_REQUIRED},
                                            {"peak", AT(peak), &cents, 5, ATC_FM_REQUIRED},
                                            {"sustain", AT(sustain), &cents, 5, ATC_FM_REQUIRED},
                                            {"final", AT(final), &cents, 5, ATC_FM_REQUIRED},
                                            {0}};
#undef AT

bool atc_fm_name_is_valid(const char *name) {
    const size_t length =
        strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
    return length > 0 && length <= ATC_FM_MAX_NAME && name[length] == '\0';
}

static atc_status check_fields(const atc_fm_field *fields, const void *owner,
                               atc_reporter *reporter, const atc_place *place) {
    for (const atc_fm_field *field = fields; field->name != NULL; field++) {
        const double value = atc_fm_field_get(field, owner);
        if (value != 0 || field->presence != ATC_FM_OR_ZERO) {
            ATC_TRY(atc_check_range(reporter, ATC_FIELD(place, field->name), value, field->range));
        }
    }
    return ATC_OK;
}

atc_status atc_fm_envelope_check(const atc_fm_envelope *envelope, atc_reporter *reporter,
                                 const atc_place *place) {
    return check_fields(atc_fm_envelope_fields, envelope, reporter, place);
}

static atc_status check_operator(const atc_fm_operator *op, atc_reporter *reporter,
                                 const atc_place *place) {
    const atc_place *scale = ATC_FIELD(place, "keyScale");
    ATC_TRY(check_fields(atc_fm_operator_fields, op, reporter, place));
    ATC_TRY(atc_fm_envelope_check(&op->envelope, reporter, ATC_FIELD(place, "adsr")));
    ATC_TRY(check_fields(atc_fm_key_scale_fields, op, reporter, scale));
    ATC_TRY(atc_check_range(reporter, ATC_FIELD(scale, "breakpoint"), op->breakpoint,
                            &atc_fm_range_key));
    return atc_check_range(reporter, ATC_FIELD(place, "waveform"), op->wave, &wave);
}

atc_status atc_fm_voice_check(const atc_fm_voice *voice, atc_reporter *reporter,
                              const atc_place *place) {
    const atc_place *lfo = ATC_FIELD(place, "lfo");
    ATC_TRY(atc_check_range(reporter, ATC_FIELD(place, "algorithm"), voice->algorithm,
                            &atc_fm_range_eighth));
    ATC_TRY(atc_check_range(reporter, ATC_FIELD(place, "feedback"), voice->feedback,
                            &atc_fm_range_eighth));
    ATC_TRY(check_fields(atc_fm_voice_fields, voice, reporter, place));
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        ATC_TRY(check_operator(&voice->operators[i], reporter, ATC_ITEM(place, "ops", i)));
        ATC_TRY(atc_check_range(reporter, ATC_ITEM(lfo, "amTargets", i), voice->lfo.am_targets[i],
                                &atc_fm_range_unit));
        ATC_TRY(atc_check_range(reporter, ATC_ITEM(lfo, "pmTargets", i), voice->lfo.pm_targets[i],
                                &atc_fm_range_unit));
    }
    ATC_TRY(check_fields(atc_fm_lfo_fields, &voice->lfo, reporter, lfo));
    ATC_TRY(atc_check_range(reporter, ATC_FIELD(lfo, "waveform"), voice->lfo.wave, &lfo_wave));
    return check_fields(atc_fm_pitch_fields, &voice->pitch_envelope, reporter,
                        ATC_FIELD(place, "pitchEnvelope"));
}
