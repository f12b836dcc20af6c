// The opcodes of numbers that can move. A name is a family (`ampeg`), a target (`attack`) and
// perhaps a source (`oncc1`), so any source moves any target.
#include "sfz/draft.h"

#include "base/maths.h"

#include <stdlib.h>

#define PERCENT 0.01F
#define CENTS_PER_LOG 1731.2340490667561 // 1200 / ln 2
#define RANDOM_OF_ITS_OWN 2              // after those of controllers 135 and 136

typedef struct target {
    const char *name;
    int32_t value;
    float unit;
} target;

static const target plain_targets[] = {{"volume", ATC_VALUE_ATTENUATION, -1},
                                       {"gain", ATC_VALUE_ATTENUATION, -1},
                                       {"amp", ATC_VALUE_ATTENUATION, -1},
                                       {"amplitude", ATC_VALUE_AMPLITUDE, PERCENT},
                                       {"pan", ATC_VALUE_PAN, PERCENT},
                                       {"width", ATC_VALUE_WIDTH, PERCENT},
                                       {"position", ATC_VALUE_POSITION, PERCENT},
                                       {"tune", ATC_VALUE_PITCH, 1},
                                       {"pitch", ATC_VALUE_PITCH, 1},
                                       {"pitchkeytrack", ATC_VALUE_KEY_TO_PITCH, 1},
                                       {"cutoff", ATC_VALUE_CUTOFF, 1},
                                       {"fil", ATC_VALUE_CUTOFF, 1},
                                       {"cutoff2", ATC_VALUE_CUTOFF_2, 1},
                                       {"fil2", ATC_VALUE_CUTOFF_2, 1},
                                       {"resonance", ATC_VALUE_RESONANCE, 1},
                                       {"resonance2", ATC_VALUE_RESONANCE_2, 1},
                                       {"delay", ATC_VALUE_DELAY, 1},
                                       {"offset", ATC_VALUE_START, 1},
                                       {"loopstart", ATC_VALUE_LOOP_START, 1},
                                       {"looplength", ATC_VALUE_LOOP_END, 1},
                                       {"effect1", ATC_VALUE_REVERB, PERCENT},
                                       {"effect2", ATC_VALUE_CHORUS, PERCENT},
                                       {0}};

#define DEPTH (-1) // stands for the family's own

static const target envelope_targets[] = {{"delay", ATC_EG_DELAY, 1},
                                          {"start", ATC_EG_START, PERCENT},
                                          {"attack", ATC_EG_ATTACK, 1},
                                          {"hold", ATC_EG_HOLD, 1},
                                          {"decay", ATC_EG_DECAY, 1},
                                          {"sustain", ATC_EG_SUSTAIN, PERCENT},
                                          {"release", ATC_EG_RELEASE, 1},
                                          {"depth", DEPTH, 1},
                                          {0}};

static const target lfo_targets[] = {{"delay", ATC_LFO_DELAY, 1},
                                     {"fade", ATC_LFO_FADE, 1},
                                     {"freq", ATC_LFO_RATE, 1},
                                     {"phase", ATC_LFO_PHASE, 1},
                                     {"pitch", ATC_LFO_TO_PITCH, 1},
                                     {"cutoff", ATC_LFO_TO_CUTOFF, 1},
                                     {"volume", ATC_LFO_TO_VOLUME, 1},
                                     {"depth", DEPTH, 1},
                                     {0}};

static const target band_targets[] = {
    {"freq", ATC_BAND_HERTZ, 1}, {"bw", ATC_BAND_OCTAVES, 1}, {"gain", ATC_BAND_GAIN, 1}, {0}};

typedef struct family {
    const char *name;
    const target *targets;
    int32_t first; // of its values; for an LFO, what tells it from the others
    int32_t depth; // or DEPTH if it has none
} family;

static const family families[] = {
    {"ampeg", envelope_targets, ATC_VALUE_EG(0, 0), DEPTH},
    {"pitcheg", envelope_targets, ATC_VALUE_EG(1, 0), ATC_EG_TO_PITCH},
    {"fileg", envelope_targets, ATC_VALUE_EG(2, 0), ATC_EG_TO_CUTOFF},
    {"amplfo", lfo_targets, -1, ATC_LFO_TO_VOLUME},
    {"pitchlfo", lfo_targets, -2, ATC_LFO_TO_PITCH},
    {"fillfo", lfo_targets, -3, ATC_LFO_TO_CUTOFF},
    {"eq1", band_targets, ATC_VALUE_BAND(0, 0), DEPTH},
    {"eq2", band_targets, ATC_VALUE_BAND(1, 0), DEPTH},
    {"eq3", band_targets, ATC_VALUE_BAND(2, 0), DEPTH},
};

// What of a modulation an opcode sets.
typedef enum aspect {
    BASE,
    AMOUNT,
    CURVE,
    STEP,
    SMOOTHING
} aspect;

typedef struct meaning {
    int32_t value;
    float unit;
    aspect aspect;
    atc_mod_input input;
} meaning;

static family read_family(const char **name) {
    for (size_t i = 0; i < ATC_COUNT(families); i++) {
        const char *rest = atc_sfz_after(*name, families[i].name);
        if (rest != NULL) {
            *name = rest;
            return families[i];
        }
    }
    const char *number = atc_sfz_after(*name, "lfo");
    const size_t digits = number == NULL ? 0 : strspn(number, "0123456789");
    if (digits == 0 || digits > 3) {
        return (family){"", plain_targets, 0, DEPTH};
    }
    *name = number + digits;
    return (family){"lfo", lfo_targets, (int32_t)strtol(number, NULL, 10), DEPTH};
}

// Past MIDI's own, the numbers are version 2's names for other sources.
static bool read_controller(int32_t number, atc_mod_input *input) {
    static const atc_mod_input extended[] = {
        {.source = ATC_FROM_BEND, .bipolar = true},
        {.source = ATC_FROM_CHANNEL_PRESSURE},
        {.source = ATC_FROM_KEY_PRESSURE},
        {.source = ATC_FROM_VELOCITY},
        {.source = ATC_FROM_NOTHING},
        {.source = ATC_FROM_KEY},
        {.source = ATC_FROM_NOTHING},
        {.source = ATC_FROM_RANDOM},
        {.source = ATC_FROM_RANDOM, .index = 1, .bipolar = true},
        {.source = ATC_FROM_ALTERNATION}};
    if (number < ATC_MIDI_NUMBERS) {
        *input = (atc_mod_input){.source = ATC_FROM_CONTROLLER, .index = (uint8_t)number};
        return true;
    }
    if (number - ATC_MIDI_NUMBERS >= (int32_t)ATC_COUNT(extended)) {
        return false;
    }
    *input = extended[number - ATC_MIDI_NUMBERS];
    return input->source != ATC_FROM_NOTHING;
}

static bool read_source(const char *name, meaning *found) {
    static const struct {
        const char *name;
        aspect aspect;
    } numbered[] = {{"cc", AMOUNT},
                    {"oncc", AMOUNT},
                    {"curvecc", CURVE},
                    {"stepcc", STEP},
                    {"smoothcc", SMOOTHING}};
    static const struct {
        const char *name;
        atc_mod_source source;
    } named[] = {{"veltrack", ATC_FROM_VELOCITY},
                 {"chanaft", ATC_FROM_CHANNEL_PRESSURE},
                 {"polyaft", ATC_FROM_KEY_PRESSURE},
                 {"random", ATC_FROM_RANDOM}};
    int32_t number = 0;
    for (size_t i = 0; i < ATC_COUNT(numbered); i++) {
        if (atc_sfz_numbered(name, numbered[i].name, &number)) {
            found->aspect = numbered[i].aspect;
            return read_controller(number, &found->input);
        }
    }
    for (size_t i = 0; i < ATC_COUNT(named); i++) {
        if (strcmp(name, named[i].name) == 0) {
            found->aspect = AMOUNT;
            found->input.source = (uint8_t)named[i].source;
            if (named[i].source == ATC_FROM_RANDOM) {
                found->input.index = (uint8_t)(RANDOM_OF_ITS_OWN + found->value);
                found->input.bipolar =
                    found->value == ATC_VALUE_PITCH || found->value == ATC_VALUE_PAN;
            }
            return true;
        }
    }
    return *name == '\0';
}

// Some opcodes add to a value where another of the same target would replace it. Each is a
// modulation from a constant of its own.
static const char *read_prefix(const char *name, meaning *found) {
    static const char *const levels[] = {"global", "master", "group"};
    const char *rest = atc_sfz_after(name, "vel2");
    if (rest != NULL) {
        *found = (meaning){.aspect = AMOUNT, .input.source = ATC_FROM_VELOCITY};
        return rest;
    }
    for (size_t i = 0; i < ATC_COUNT(levels); i++) {
        rest = atc_sfz_after(name, levels[i]);
        if (rest != NULL) {
            *found = (meaning){.aspect = AMOUNT, .input.index = (uint8_t)(i + 1)};
            return rest;
        }
    }
    return name;
}

// The value is counted from the family's first.
static bool read_meaning(const family *kin, const char *name, meaning *found) {
    if (kin->targets == plain_targets && strcmp(name, "transpose") == 0) {
        *found = (meaning){.value = ATC_VALUE_PITCH, .unit = 100, .aspect = AMOUNT};
        return true;
    }
    meaning prefixed = {0};
    name = read_prefix(name, &prefixed);
    for (const target *each = kin->targets; each->name != NULL; each++) {
        const char *rest = atc_sfz_after(name, each->name);
        *found = prefixed;
        found->value = each->value == DEPTH ? kin->depth : each->value;
        found->unit = each->unit;
        if (rest != NULL && found->value != DEPTH &&
            (prefixed.aspect == BASE ? read_source(rest, found) : *rest == '\0')) {
            return true;
        }
    }
    return false;
}

// -1 when the region has none left.
static int32_t lfo_for(atc_sfz_draft *draft, int32_t name) {
    for (int32_t i = 0; i < draft->lfo_count; i++) {
        if (draft->lfo_names[i] == name) {
            return i;
        }
    }
    if (draft->lfo_count == ATC_REGION_LFOS) {
        return -1;
    }
    draft->lfo_names[draft->lfo_count] = name;
    draft->lfo_waves[draft->lfo_count] = (uint8_t)(name < 0 ? ATC_LFO_SINE : ATC_LFO_TRIANGLE);
    return draft->lfo_count++;
}

// Null when the list is full.
static atc_modulation *modulation_for(atc_sfz_draft *draft, const meaning *found) {
    atc_modulation *each = draft->modulations;
    for (; each < draft->modulations + draft->modulation_count; each++) {
        if (each->target == found->value && each->input.source == found->input.source &&
            each->input.index == found->input.index) {
            return each;
        }
    }
    if (draft->modulation_count == ATC_SFZ_MAX_MODULATIONS) {
        return NULL;
    }
    draft->modulation_count++;
    each->input = found->input;
    each->target = (uint8_t)found->value;
    each->multiplies = found->value == ATC_VALUE_AMPLITUDE;
    each->amount = each->multiplies ? 1.0F : 0.0F;
    return each;
}

static atc_sfz_outcome set_modulation(atc_sfz_draft *draft, atc_sfz_shared *shared,
                                      const meaning *found, double number) {
    if (found->aspect == CURVE && (number < 0 || number >= ATC_SFZ_CURVES)) {
        return ATC_SFZ_BAD_VALUE;
    }
    atc_modulation *modulation = modulation_for(draft, found);
    if (modulation == NULL) {
        return ATC_SFZ_TOO_MANY;
    }
    switch (found->aspect) {
    case CURVE:
        modulation->table = atc_sfz_curve(shared, (int32_t)number);
        return modulation->table == NULL ? ATC_SFZ_NO_MEMORY : ATC_SFZ_TAKEN;
    case STEP:
        modulation->step = fabsf((float)number * found->unit);
        break;
    case SMOOTHING:
        modulation->smoothing_seconds = (float)atc_clamp(number / 1000, 0, 10);
        break;
    default:
        modulation->amount = (float)number * found->unit;
        break;
    }
    return ATC_SFZ_TAKEN;
}

static float base_of(const meaning *found, const char *text, double number) {
    if (found->value != ATC_VALUE_CUTOFF && found->value != ATC_VALUE_CUTOFF_2) {
        return (float)number * found->unit;
    }
    const bool note = *text >= 'A';
    return (float)(note ? 100 * number
                        : CENTS_PER_LOG * atc_log(fmax(number, 1) / ATC_KEY_0_HERTZ));
}

atc_sfz_outcome atc_sfz_take_value(atc_sfz_draft *draft, atc_sfz_shared *shared,
                                   const atc_sfz_opcode *opcode) {
    const char *name = opcode->name;
    family kin = read_family(&name);
    const bool wave = kin.targets == lfo_targets && strcmp(name, "wave") == 0;
    meaning found = {0};
    double number = 0;
    if (!wave && !read_meaning(&kin, name, &found)) {
        return ATC_SFZ_UNKNOWN;
    }
    if (!atc_sfz_number(opcode->value, &number) ||
        (wave && (number < 0 || number > ATC_LFO_RAMP_DOWN))) {
        return ATC_SFZ_BAD_VALUE;
    }
    if (kin.targets == lfo_targets) {
        const int32_t lfo = lfo_for(draft, kin.first);
        if (lfo < 0) {
            return ATC_SFZ_TOO_MANY;
        }
        if (wave) {
            draft->lfo_waves[lfo] = (uint8_t)number;
            return ATC_SFZ_TAKEN;
        }
        kin.first = ATC_VALUE_LFO(lfo, 0);
    }
    found.value += kin.first;
    if (found.aspect != BASE) {
        return set_modulation(draft, shared, &found, number);
    }
    draft->values[found.value] = base_of(&found, opcode->value, number);
    return ATC_SFZ_TAKEN;
}
