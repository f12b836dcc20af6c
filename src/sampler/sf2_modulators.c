#include "sampler/sf2_modulators.h"

#include "sampler/sf2_generators.h"

#include <math.h>

// A source is an index with these flags, and its curve above them.
enum {
    CONTROLLER = 0x80,
    REVERSED = 0x100,
    BIPOLAR = 0x200,
    CONCAVE = 0x400,
};

enum {
    VELOCITY = 2,
    KEY = 3,
    KEY_PRESSURE = 10,
    CHANNEL_PRESSURE = 13,
    BEND = 14,
    BEND_RANGE = 16,
    LINK = 127,
    INITIAL_PITCH = 59, // the specification's name for the default bend's destination
    TRANSFORM_ABSOLUTE = 2,
    NO_DEPTH = -1
};

#define SOFT_PEDAL_DB 4.0F

// The specification's velocity-to-cutoff modulator is left out. Its versions contradict each other,
// so the common players lack it, and banks are voiced without it.
static const struct {
    uint16_t source, destination, amount, amount_source;
} defaults[] = {
    {VELOCITY + REVERSED + CONCAVE, ATC_SF2_ATTENUATION, 960, 0},
    {CHANNEL_PRESSURE, ATC_SF2_VIBRATO_TO_PITCH, 50, 0},
    {CONTROLLER + ATC_CC_MODULATION, ATC_SF2_VIBRATO_TO_PITCH, 50, 0},
    {CONTROLLER + ATC_CC_VOLUME + REVERSED + CONCAVE, ATC_SF2_ATTENUATION, 960, 0},
    {CONTROLLER + ATC_CC_PAN + BIPOLAR, ATC_SF2_PAN, 500, 0},
    {CONTROLLER + ATC_CC_EXPRESSION + REVERSED + CONCAVE, ATC_SF2_ATTENUATION, 960, 0},
    {CONTROLLER + ATC_CC_REVERB, ATC_SF2_REVERB, 200, 0},
    {CONTROLLER + ATC_CC_CHORUS, ATC_SF2_CHORUS, 200, 0},
    {BEND + BIPOLAR, ATC_SF2_FINE_TUNE, 12700, BEND_RANGE},
};

// General MIDI's controllers that SoundFont has no default for. Each gives way to a bank that uses
// the controller itself.
static const struct {
    uint8_t controller;
    atc_modulation modulation;
} extras[] = {
    {ATC_CC_BALANCE,
     {.input = {ATC_FROM_CONTROLLER, ATC_CC_BALANCE, ATC_MOD_CONCAVE, .bipolar = true},
      .target = ATC_VALUE_BALANCE,
      .amount = 96}},
    {ATC_CC_SOFT,
     {.input = {.source = ATC_FROM_SOFT_PEDAL},
      .target = ATC_VALUE_ATTENUATION,
      .amount = SOFT_PEDAL_DB}},
};

void atc_sf2_default_modulators(atc_sf2_modulators *set) {
    set->count = ATC_COUNT(defaults);
    set->general_midi = true;
    for (int32_t i = 0; i < set->count; i++) {
        set->at[i] = (atc_sf2_modulator){.source = defaults[i].source,
                                         .amount_source = defaults[i].amount_source,
                                         .destination = defaults[i].destination,
                                         .amount = defaults[i].amount,
                                         .record = -1};
    }
}

static bool is_alike(const atc_sf2_modulator *a, const atc_sf2_modulator *b) {
    return a->source == b->source && a->destination == b->destination &&
           a->amount_source == b->amount_source;
}

bool atc_sf2_merge_modulators(atc_sf2_modulators *set, const atc_sf2_table *table, int32_t first,
                              int32_t end) {
    for (int32_t record = first; record < end; record++) {
        const uint8_t *bytes = atc_sf2_record(table, record);
        atc_sf2_modulator read = {.source = atc_sf2_word(bytes),
                                  .destination = atc_sf2_word(bytes + 2),
                                  .amount = atc_sf2_short(bytes + 4),
                                  .amount_source = atc_sf2_word(bytes + 6),
                                  .transform = atc_sf2_word(bytes + 8),
                                  .record = record};
        if (read.destination >= ATC_SF2_TO_RECORD) {
            read.destination += first;
        } else if (read.destination == INITIAL_PITCH) {
            read.destination = ATC_SF2_FINE_TUNE;
        }
        int32_t place = 0;
        while (place < set->count && !is_alike(&set->at[place], &read)) {
            place++;
        }
        if (place == ATC_SF2_MAX_MODULATORS) {
            return false;
        }
        set->at[place] = read;
        set->count = atc_max32(set->count, place + 1);
    }
    return true;
}

static bool may_modulate(uint32_t controller) {
    return controller != ATC_CC_BANK && controller != ATC_CC_BANK_FINE &&
           controller != ATC_CC_DATA && controller != ATC_CC_DATA_FINE &&
           (controller < ATC_CC_NRPN_FINE || controller > ATC_CC_RPN) &&
           controller < ATC_CC_SOUND_OFF;
}

static bool read_input(uint32_t source, atc_mod_input *input) {
    static const uint8_t general[128] = {[VELOCITY] = ATC_FROM_VELOCITY,
                                         [KEY] = ATC_FROM_KEY,
                                         [KEY_PRESSURE] = ATC_FROM_KEY_PRESSURE,
                                         [CHANNEL_PRESSURE] = ATC_FROM_CHANNEL_PRESSURE,
                                         [BEND] = ATC_FROM_BEND,
                                         [BEND_RANGE] = ATC_FROM_BEND_RANGE,
                                         [LINK] = ATC_FROM_LINK};
    const uint8_t index = source % CONTROLLER;
    const bool controller = (source & CONTROLLER) != 0;
    *input = (atc_mod_input){.source = controller ? ATC_FROM_CONTROLLER : general[index],
                             .index = index,
                             .curve = (uint8_t)(source / CONCAVE),
                             .reversed = (source & REVERSED) != 0,
                             .bipolar = (source & BIPOLAR) != 0};
    return input->curve <= ATC_MOD_SWITCH &&
           (controller ? may_modulate(index) : index == 0 || general[index] != ATC_FROM_NOTHING);
}

// A modulator on its way to becoming a modulation.
typedef struct node {
    atc_modulation made;
    bool valid;
    int32_t feeds; // another node, or -1
    int32_t depth; // links between it and a generator
    float span;    // of the sum of what feeds it
} node;

static node read_node(const atc_sf2_modulators *set, int32_t index, int32_t *links) {
    const atc_sf2_modulator *given = &set->at[index];
    node read = {.made = {.amount = (float)given->amount,
                          .absolute = given->transform == TRANSFORM_ABSOLUTE},
                 .feeds = -1};
    read.valid = read_input(given->source, &read.made.input) &&
                 read_input(given->amount_source, &read.made.scale) &&
                 read.made.scale.source != ATC_FROM_LINK && given->amount != 0 &&
                 (given->transform == 0 || read.made.absolute);
    if (read.valid && read.made.input.source == ATC_FROM_LINK) {
        read.made.input.index = (uint8_t)*links;
        read.valid = (*links)++ < ATC_MAX_LINKS;
    }
    if (given->destination < ATC_SF2_GENERATORS) {
        const atc_sf2_generator *generator = &atc_sf2_generators[given->destination];
        read.made.target = generator->target;
        read.made.amount *= generator->unit;
        read.valid = read.valid && generator->unit != 0;
        if (given->source == CONTROLLER + ATC_CC_MODULATION && given->record < 0) {
            read.made.scale.source = ATC_FROM_MODULATION_RANGE;
        }
        return read;
    }
    for (int32_t i = 0; i < set->count; i++) {
        const int32_t record = set->at[i].record;
        read.feeds =
            record >= 0 && given->destination == ATC_SF2_TO_RECORD + record ? i : read.feeds;
    }
    read.valid = read.valid && read.feeds >= 0;
    return read;
}

static int32_t depth_of(const node *nodes, int32_t index) {
    for (int32_t depth = 0; depth <= ATC_MAX_LINKS && nodes[index].valid; depth++) {
        if (nodes[index].feeds < 0) {
            return depth;
        }
        index = nodes[index].feeds;
        if (nodes[index].made.input.source != ATC_FROM_LINK) {
            break;
        }
    }
    return NO_DEPTH;
}

static float least_output(const atc_modulation *made) {
    if (made->absolute) {
        return 0;
    }
    return made->input.bipolar || made->scale.bipolar ? -fabsf(made->amount)
                                                      : fminf(made->amount, 0);
}

static float span_of(const atc_modulation *made) {
    const bool both_signs = !made->absolute && (made->input.bipolar || made->scale.bipolar);
    return fabsf(made->amount) * (both_signs ? 2.0F : 1.0F);
}

// The specification gives a link no range, so it is that of the sum of what feeds it.
static atc_modulation finish(const node *nodes, const node *own) {
    atc_modulation made = own->made;
    if (own->feeds >= 0) {
        const node *fed = &nodes[own->feeds];
        made.target = (uint8_t)(ATC_VALUE_COUNT + fed->made.input.index);
        made.offset = -least_output(&made) / fed->span;
        made.amount /= fed->span;
    }
    return made;
}

static bool uses_controller(const atc_sf2_modulators *set, uint32_t controller) {
    for (int32_t i = 0; i < set->count; i++) {
        if (set->at[i].source % REVERSED == CONTROLLER + controller) {
            return true;
        }
    }
    return false;
}

atc_status atc_sf2_compile_modulators(const atc_sf2_modulators *set, atc_arena *arena,
                                      atc_modulation_list *list) {
    atc_modulation *made =
        atc_arena_allocate(arena, (size_t)set->count + ATC_COUNT(extras), sizeof *made);
    if (made == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    node nodes[ATC_SF2_MAX_MODULATORS];
    int32_t links = 0;
    int32_t deepest = 0;
    for (int32_t i = 0; i < set->count; i++) {
        nodes[i] = read_node(set, i, &links);
    }
    for (int32_t i = 0; i < set->count; i++) {
        nodes[i].depth = depth_of(nodes, i);
        deepest = atc_max32(deepest, nodes[i].depth);
    }
    int32_t order[ATC_SF2_MAX_MODULATORS];
    int32_t count = 0;
    for (int32_t depth = deepest; depth >= 0; depth--) {
        for (int32_t i = 0; i < set->count; i++) {
            const node *each = &nodes[i];
            if (each->depth != depth ||
                (each->made.input.source == ATC_FROM_LINK && each->span == 0)) {
                continue;
            }
            order[count++] = i;
            if (each->feeds >= 0) {
                nodes[each->feeds].span += span_of(&each->made);
            }
        }
    }
    for (int32_t i = 0; i < count; i++) {
        made[i] = finish(nodes, &nodes[order[i]]);
    }
    for (size_t i = 0; set->general_midi && i < ATC_COUNT(extras); i++) {
        if (!uses_controller(set, extras[i].controller)) {
            made[count++] = extras[i].modulation;
        }
    }
    *list = (atc_modulation_list){made, count};
    return ATC_OK;
}
