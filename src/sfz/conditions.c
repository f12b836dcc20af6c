// The opcodes that give one end of a range: conditions, and crossfades.
#include "sfz/draft.h"

#define UNBOUNDED 1e9F

enum {
    LOW = 1,
    HIGH = 2,
    BOTH = LOW + HIGH
};

typedef struct range_end {
    atc_condition_kind kind;
    int32_t index;
    int32_t ends;
} range_end;

static bool read_controller(int32_t number, range_end *found) {
    static const atc_condition_kind extended[] = {ATC_WHEN_BEND, ATC_WHEN_CHANNEL_PRESSURE,
                                                  ATC_WHEN_KEY_PRESSURE, ATC_WHEN_VELOCITY};
    if (number < ATC_MIDI_NUMBERS) {
        found->kind = ATC_WHEN_CONTROLLER;
        found->index = number;
        return true;
    }
    found->kind = number == 133 ? ATC_WHEN_KEY : extended[number % 4];
    return number <= 131 || number == 133;
}

// The rest of a name after "lo" or "hi", or null.
static const char *read_end(const char *name, int32_t *ends) {
    const char *low = name == NULL ? NULL : atc_sfz_after(name, "lo");
    *ends = low != NULL ? LOW : HIGH;
    return low != NULL || name == NULL ? low : atc_sfz_after(name, "hi");
}

static bool read_range(const char *name, range_end *found) {
    static const struct {
        const char *name;
        atc_condition_kind kind;
    } kinds[] = {{"chan", ATC_WHEN_CHANNEL},
                 {"prog", ATC_WHEN_PROGRAM},
                 {"bend", ATC_WHEN_BEND},
                 {"chanaft", ATC_WHEN_CHANNEL_PRESSURE},
                 {"polyaft", ATC_WHEN_KEY_PRESSURE},
                 {"bpm", ATC_WHEN_TEMPO},
                 {"rand", ATC_WHEN_RANDOM}};
    const char *trigger = atc_sfz_after(name, "on");
    trigger = trigger != NULL ? trigger : atc_sfz_after(name, "start");
    const char *rest = read_end(trigger != NULL ? trigger : name, &found->ends);
    int32_t number = 0;
    if (rest != NULL && atc_sfz_numbered(rest, "cc", &number)) {
        const bool known = read_controller(number, found);
        found->kind = trigger != NULL ? ATC_WHEN_MOVED : found->kind;
        return trigger != NULL ? number < ATC_MIDI_NUMBERS : known;
    }
    for (size_t i = 0; trigger == NULL && rest != NULL && i < ATC_COUNT(kinds); i++) {
        if (strcmp(rest, kinds[i].name) == 0) {
            found->kind = kinds[i].kind;
            return true;
        }
    }
    return false;
}

static bool read_switch(const char *name, range_end *found) {
    static const struct {
        const char *name;
        range_end end;
    } switches[] = {{"swlast", {ATC_WHEN_LAST_SWITCH, 0, BOTH}},
                    {"swlolast", {ATC_WHEN_LAST_SWITCH, 0, LOW}},
                    {"swhilast", {ATC_WHEN_LAST_SWITCH, 0, HIGH}},
                    {"swprevious", {ATC_WHEN_PREVIOUS_KEY, 0, BOTH}},
                    {"swdown", {ATC_WHEN_KEY_DOWN, 0, BOTH}},
                    {"swup", {ATC_WHEN_KEY_UP, 0, BOTH}}};
    for (size_t i = 0; i < ATC_COUNT(switches); i++) {
        if (strcmp(name, switches[i].name) == 0) {
            *found = switches[i].end;
            return true;
        }
    }
    return false;
}

static atc_sfz_outcome set_condition(atc_sfz_draft *draft, range_end end, float value) {
    atc_condition *condition = draft->conditions;
    const atc_condition *last = condition + draft->condition_count;
    while (condition < last && (condition->kind != end.kind || condition->index != end.index)) {
        condition++;
    }
    if (condition == last) {
        if (draft->condition_count == ATC_SFZ_MAX_CONDITIONS) {
            return ATC_SFZ_TOO_MANY;
        }
        draft->condition_count++;
        *condition =
            (atc_condition){(uint16_t)end.kind, (uint16_t)end.index, -UNBOUNDED, UNBOUNDED};
    }
    condition->low = end.ends != HIGH ? value : condition->low;
    condition->high = end.ends != LOW ? value : condition->high;
    return ATC_SFZ_TAKEN;
}

static bool read_fade(const char *name, atc_sfz_fade *fade, int32_t *ends) {
    const char *rising = atc_sfz_after(name, "xfin");
    const char *rest = read_end(rising != NULL ? rising : atc_sfz_after(name, "xfout"), ends);
    const uint8_t idle = rising != NULL ? 0 : 127;
    int32_t number = 0;
    if (rest == NULL) {
        return false;
    }
    *fade = (atc_sfz_fade){.rising = rising != NULL, .low = idle, .high = idle};
    if (atc_sfz_numbered(rest, "cc", &number) && number < ATC_MIDI_NUMBERS) {
        fade->source = ATC_FROM_CONTROLLER;
        fade->index = (uint8_t)number;
    } else if (strcmp(rest, "key") == 0) {
        fade->source = ATC_FROM_KEY;
    } else if (strcmp(rest, "vel") == 0) {
        fade->source = ATC_FROM_VELOCITY;
    }
    return fade->source != ATC_FROM_NOTHING;
}

static atc_sfz_outcome set_fade(atc_sfz_draft *draft, atc_sfz_fade fresh, int32_t ends,
                                double value) {
    atc_sfz_fade *fade = draft->fades;
    const atc_sfz_fade *last = fade + draft->fade_count;
    while (fade < last && (fade->source != fresh.source || fade->index != fresh.index ||
                           fade->rising != fresh.rising)) {
        fade++;
    }
    if (fade == last) {
        if (draft->fade_count == ATC_SFZ_MAX_FADES) {
            return ATC_SFZ_TOO_MANY;
        }
        draft->fade_count++;
        *fade = fresh;
    }
    *(ends == LOW ? &fade->low : &fade->high) = (uint8_t)atc_clamp(value, 0, 127);
    return ATC_SFZ_TAKEN;
}

atc_sfz_outcome atc_sfz_take_condition(atc_sfz_draft *draft, const atc_sfz_shared *shared,
                                       const atc_sfz_opcode *opcode) {
    range_end end = {0};
    atc_sfz_fade fade = {0};
    double value = 0;
    if (read_fade(opcode->name, &fade, &end.ends)) {
        const bool read = fade.source == ATC_FROM_KEY ? atc_sfz_key(shared, opcode->value, &value)
                                                      : atc_sfz_number(opcode->value, &value);
        return read ? set_fade(draft, fade, end.ends, value) : ATC_SFZ_BAD_VALUE;
    }
    if (read_switch(opcode->name, &end)) {
        const bool read = atc_sfz_key(shared, opcode->value, &value) && value >= 0;
        return read ? set_condition(draft, end, (float)value) : ATC_SFZ_BAD_VALUE;
    }
    if (read_range(opcode->name, &end)) {
        return atc_sfz_number(opcode->value, &value) ? set_condition(draft, end, (float)value)
                                                     : ATC_SFZ_BAD_VALUE;
    }
    return ATC_SFZ_UNKNOWN;
}
