// Follows the headers, hands each opcode to what it belongs to, and names what is ignored.
#include "sfz/sfz.h"

#include "sfz/preset.h"

#include <stdio.h>
#include <strings.h>

#define MAX_DESCRIPTION_BYTES ((size_t)256 << 20U)

enum {
    MAX_NAMED = 200,
    FIRST_FREE_CURVE = 7
};

// The first four inherit, each from those before it.
typedef enum header {
    GLOBAL,
    MASTER,
    GROUP,
    REGION,
    CONTROL,
    CURVE,
    OTHER
} header;

typedef struct reading {
    atc_bank *bank;
    atc_reporter reporter; // apart from the bank's, which keeps its room for warnings about samples
    atc_arena scratch;
    atc_sfz_shared shared;
    atc_sfz_pool named;
    header header;
    header innermost; // of GLOBAL, MASTER and GROUP, that is open
    atc_sfz_draft drafts[REGION + 1];
    float *controllers;
    float curve[ATC_MIDI_NUMBERS];
    int32_t curve_index, next_curve;
    atc_sfz_region *regions;
    size_t region_capacity;
    int32_t region_count;
} reading;

// Whether to warn: only the first time for each subject. Without memory it says so every time.
static bool is_news(reading *own, const char *subject) {
    const size_t length = strnlen(subject, ATC_SFZ_MAX_NAME);
    if (own->reporter.warnings > MAX_NAMED ||
        atc_sfz_pool_find(&own->named, subject, length) != NULL) {
        return false;
    }
    if (own->reporter.warnings == MAX_NAMED) {
        atc_report_warning(&own->reporter, "more-warnings", "mend these first",
                           "further warnings about this text are left out");
        return false;
    }
    (void)atc_sfz_pool_add(&own->named, subject, length);
    return true;
}

static atc_status add_region(reading *own) {
    atc_bank *bank = own->bank;
    const atc_sfz_draft *draft = &own->drafts[REGION];
    if (draft->sample[0] == '\0') {
        if (is_news(own, "<region>")) {
            atc_report_warning(
                &own->reporter, "no-sample", "give it a sample opcode",
                "the region that ends here has no sample, and is left out like any other such");
        }
        return ATC_OK;
    }
    if (own->region_count == ATC_MAX_REGIONS || bank->arena.bytes > MAX_DESCRIPTION_BYTES) {
        return ATC_FAIL(&own->reporter, ATC_LIMIT_EXCEEDED, "too-many-regions",
                        "split the instrument",
                        "an instrument may have %d regions, whose settings take up to %zu MB",
                        ATC_MAX_REGIONS, MAX_DESCRIPTION_BYTES >> 20U);
    }
    atc_sfz_region *regions = atc_grow(&bank->host, own->regions, &own->region_capacity,
                                       (size_t)own->region_count + 1, sizeof *regions);
    if (regions == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    own->regions = regions;
    return atc_sfz_make_region(draft, &own->shared, &regions[own->region_count++]);
}

static atc_status close_header(reading *own) {
    if (own->header == CURVE && own->curve_index < ATC_SFZ_CURVES) {
        float *table = atc_sfz_curve(&own->shared, own->curve_index);
        if (table == NULL) {
            return ATC_OUT_OF_MEMORY;
        }
        atc_sfz_join_points(own->curve, table);
    }
    return own->header == REGION ? add_region(own) : ATC_OK;
}

static void open_level(reading *own, header level) {
    if (level == GLOBAL) {
        atc_sfz_draft_clear(&own->drafts[GLOBAL]);
    } else {
        // A <group> straight under <global> has no <master> to start from.
        const header above = own->innermost < level ? own->innermost : level - 1;
        for (header each = above + 1; each <= level; each++) {
            memcpy(&own->drafts[each], &own->drafts[above], sizeof own->drafts[each]);
        }
    }
    own->innermost = level == REGION ? GROUP : level;
}

static atc_status take_header(void *context, const char *name) {
    static const char *const names[OTHER] = {"global", "master",  "group",
                                             "region", "control", "curve"};
    reading *own = context;
    ATC_TRY(close_header(own));
    own->shared.headers++;
    for (own->header = GLOBAL; own->header < OTHER && strcasecmp(name, names[own->header]) != 0;) {
        own->header++;
    }
    if (own->header <= REGION) {
        open_level(own, own->header);
    } else if (own->header == CURVE) {
        own->curve_index = own->next_curve++;
        for (size_t i = 0; i < ATC_MIDI_NUMBERS; i++) {
            own->curve[i] = NAN;
        }
    } else if (own->header == OTHER && is_news(own, name)) {
        atc_report_warning(&own->reporter, "ignored-header", "check its spelling, or do without it",
                           "the header <%.64s> is ignored", name);
    }
    return ATC_OK;
}

static atc_sfz_outcome take_control(reading *own, const atc_sfz_opcode *opcode) {
    atc_sfz_shared *shared = &own->shared;
    int32_t controller = 0;
    double number = 0;
    if (strcmp(opcode->name, "defaultpath") == 0) {
        const size_t length = strlen(opcode->value);
        const bool closed = length == 0 || strchr("/\\", opcode->value[length - 1]) != NULL;
        if (length + 1 >= ATC_SFZ_MAX_PATH) {
            return ATC_SFZ_BAD_VALUE;
        }
        (void)snprintf(shared->folder, sizeof shared->folder, "%s%s", opcode->value,
                       closed ? "" : "/");
        return ATC_SFZ_TAKEN;
    }
    const bool fine = atc_sfz_numbered(opcode->name, "sethdcc", &controller);
    const bool sets = (fine || atc_sfz_numbered(opcode->name, "setcc", &controller)) &&
                      controller < ATC_MIDI_NUMBERS;
    const bool notes = strcmp(opcode->name, "noteoffset") == 0;
    if (!sets && !notes && strcmp(opcode->name, "octaveoffset") != 0) {
        return ATC_SFZ_UNKNOWN;
    }
    if (!atc_sfz_number(opcode->value, &number)) {
        return ATC_SFZ_BAD_VALUE;
    }
    if (sets) {
        own->controllers[controller] = (float)atc_clamp(fine ? 127 * number : number, 0, 127);
    } else {
        *(notes ? &shared->note_offset : &shared->octave_offset) =
            (int32_t)atc_clamp(number, -127, 127);
    }
    return ATC_SFZ_TAKEN;
}

static atc_sfz_outcome take_point(reading *own, const atc_sfz_opcode *opcode) {
    int32_t step = 0;
    double number = 0;
    const bool index = strcmp(opcode->name, "curveindex") == 0;
    if (!index && (!atc_sfz_numbered(opcode->name, "v", &step) || step >= ATC_MIDI_NUMBERS)) {
        return ATC_SFZ_UNKNOWN;
    }
    if (!atc_sfz_number(opcode->value, &number) ||
        (index && (number < 0 || number >= ATC_SFZ_CURVES))) {
        return ATC_SFZ_BAD_VALUE;
    }
    if (index) {
        own->curve_index = (int32_t)number;
    } else {
        own->curve[step] = (float)atc_clamp(number, -1000, 1000);
    }
    return ATC_SFZ_TAKEN;
}

static atc_sfz_outcome dispatch(reading *own, const atc_sfz_opcode *opcode) {
    if (strstr(opcode->name, "label") != NULL) { // for a player's screen
        return ATC_SFZ_TAKEN;
    }
    if (own->header == CURVE) {
        return take_point(own, opcode);
    }
    if (own->header > REGION) {
        return own->header == CONTROL ? take_control(own, opcode) : ATC_SFZ_UNKNOWN;
    }
    atc_sfz_draft *draft = &own->drafts[own->header];
    atc_sfz_outcome outcome = atc_sfz_take_setting(draft, &own->shared, opcode);
    if (outcome == ATC_SFZ_UNKNOWN) {
        outcome = atc_sfz_take_condition(draft, &own->shared, opcode);
    }
    if (outcome == ATC_SFZ_UNKNOWN) {
        outcome = atc_sfz_take_value(draft, &own->shared, opcode);
    }
    return outcome == ATC_SFZ_UNKNOWN ? take_control(own, opcode) : outcome;
}

static void explain(reading *own, atc_sfz_outcome outcome, const char *name, const char *value) {
    if (outcome == ATC_SFZ_UNKNOWN) {
        atc_report_warning(&own->reporter, "ignored-opcode", "check its spelling, or do without it",
                           "the opcode %.64s is ignored", name);
    } else if (outcome == ATC_SFZ_BAD_VALUE) {
        atc_report_warning(&own->reporter, "ignored-value",
                           "write a number with a decimal point and no unit, or a word that the "
                           "sampler's manual lists",
                           "%.64s cannot take the value \"%.200s\", which is ignored", name, value);
    } else if (outcome == ATC_SFZ_TOO_MANY) {
        atc_report_warning(&own->reporter, "crowded-region", "simplify the region",
                           "%.64s is ignored: a region has room for %d LFOs, %d modulations, %d "
                           "conditions and %d crossfades",
                           name, ATC_REGION_LFOS, ATC_SFZ_MAX_MODULATIONS, ATC_SFZ_MAX_CONDITIONS,
                           ATC_SFZ_MAX_FADES);
    } else {
        atc_report_warning(&own->reporter, "assumed-tempo",
                           "choose regions by a controller instead",
                           "%.64s is tested against a fixed tempo of %d", name, ATC_ASSUMED_TEMPO);
    }
}

static atc_status take_opcode(void *context, const char *name, const char *value) {
    reading *own = context;
    atc_sfz_opcode opcode = {.value = value};
    size_t length = 0;
    for (const char *at = name; *at != '\0' && length < ATC_SFZ_MAX_NAME; at++) {
        if (*at != '_') {
            opcode.name[length++] = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
        }
    }
    const atc_sfz_outcome outcome = dispatch(own, &opcode);
    const bool tempo = strcmp(opcode.name, "lobpm") == 0 || strcmp(opcode.name, "hibpm") == 0;
    if (outcome == ATC_SFZ_NO_MEMORY) {
        return ATC_OUT_OF_MEMORY;
    }
    if ((outcome != ATC_SFZ_TAKEN || tempo) && is_news(own, opcode.name)) {
        explain(own, outcome, name, value);
    }
    return ATC_OK;
}

static void take_stray(void *context, const char *text) {
    reading *own = context;
    if (is_news(own, text)) {
        atc_report_warning(&own->reporter, "stray-text", "start a comment with //",
                           "\"%.200s\" is no header or opcode, and is ignored", text);
    }
}

static atc_status start(reading *own) {
    atc_arena *arena = &own->bank->arena;
    float *square = atc_arena_allocate(arena, ATC_MIDI_NUMBERS, sizeof *square);
    own->controllers = atc_arena_allocate(arena, ATC_MIDI_NUMBERS, sizeof *own->controllers);
    if (square == NULL || own->controllers == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < ATC_MIDI_NUMBERS; i++) {
        square[i] = (float)(i * i) / (127 * 127);
    }
    own->shared.square = square;
    own->controllers[ATC_CC_VOLUME] = atc_controller_default(ATC_CC_VOLUME);
    own->controllers[ATC_CC_PAN] = atc_controller_default(ATC_CC_PAN);
    own->controllers[ATC_CC_EXPRESSION] = atc_controller_default(ATC_CC_EXPRESSION);
    own->bank->first_controllers = own->controllers;
    own->next_curve = FIRST_FREE_CURVE;
    atc_sfz_draft_clear(&own->drafts[GLOBAL]);
    return ATC_OK;
}

static atc_status read_all(reading *own, const char *path) {
    const atc_sfz_listener listener = {own, take_header, take_opcode, take_stray};
    ATC_TRY(start(own));
    ATC_TRY(atc_sfz_read_text(&own->reporter, path, &listener));
    ATC_TRY(close_header(own));
    if (own->region_count == 0) {
        atc_report_warning(&own->reporter, "empty-bank", "add a <region> with a sample",
                           "the instrument has no regions, so it is silent");
    }
    return atc_sfz_fill_bank(own->bank, &own->shared.recipes, own->regions, own->region_count);
}

static atc_status read_bank(atc_bank *bank, const char *path) {
    reading *own = atc_allocate(&bank->host, 1, sizeof *own);
    if (own == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    own->bank = bank;
    own->reporter = bank->reporter;
    own->scratch.host = &bank->host;
    own->named.arena = own->shared.fade_tables.arena = &own->scratch;
    own->shared.arena = own->shared.lists.arena = own->shared.recipes.arena = &bank->arena;
    const atc_status status = read_all(own, path);
    atc_sfz_pool_free(&own->named);
    atc_sfz_pool_free(&own->shared.fade_tables);
    atc_sfz_pool_free(&own->shared.lists);
    atc_sfz_pool_free(&own->shared.recipes);
    atc_arena_free(&own->scratch);
    atc_release(&bank->host, own->regions);
    atc_release(&bank->host, own);
    return status;
}

const atc_bank_format atc_sfz_format = {read_bank, atc_sfz_load_sample, NULL};
