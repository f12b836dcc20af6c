// The opcodes that are one number, key or word, and nothing moves.
#include "sfz/draft.h"

#include <stdio.h>
#include <strings.h>

#define MOST_FRAMES (ATC_MAX_SAMPLE_FRAMES - 1)
#define CODE ATC_SFZ_FILTER_CODE

typedef struct word {
    const char *text;
    int32_t number;
} word;

static const word switches[] = {{"on", 1}, {"off", 0}, {0}};
static const word directions[] = {{"forward", 0}, {"reverse", 1}, {0}};
static const word phases[] = {{"normal", 0}, {"invert", 1}, {0}};
static const word velocities[] = {{"current", 0}, {"previous", 1}, {0}};
static const word fades[] = {{"power", 0}, {"gain", 1}, {0}};
static const word roots[] = {{"sample", ATC_AS_SAMPLE}, {0}};
static const word triggers[] = {
    {"attack", ATC_TRIGGER_ATTACK},           {"first", ATC_TRIGGER_FIRST},
    {"legato", ATC_TRIGGER_LEGATO},           {"release", ATC_TRIGGER_RELEASE},
    {"release_key", ATC_TRIGGER_RELEASE_KEY}, {0}};
static const word loop_modes[] = {{"no_loop", ATC_LOOP_NONE},
                                  {"one_shot", ATC_LOOP_ONE_SHOT},
                                  {"loop_continuous", ATC_LOOP_ALWAYS},
                                  {"loop_sustain", ATC_LOOP_UNTIL_RELEASE},
                                  {0}};
static const word loop_types[] = {{"forward", ATC_SFZ_LOOP_FORWARD},
                                  {"backward", ATC_SFZ_LOOP_BACKWARD},
                                  {"alternate", ATC_SFZ_LOOP_ALTERNATE},
                                  {0}};
static const word off_modes[] = {
    {"fast", ATC_SFZ_OFF_FAST}, {"normal", ATC_SFZ_OFF_NORMAL}, {"time", ATC_SFZ_OFF_TIMED}, {0}};
static const word legatos[] = {{"legato_last", -ATC_LEGATO_LAST},
                               {"legato_high", -ATC_LEGATO_HIGH},
                               {"legato_low", -ATC_LEGATO_LOW},
                               {0}};
static const word filters[] = {
    {"lpf_1p", CODE(ATC_REGION_LOW_PASS, 1)},     {"lpf_2p", CODE(ATC_REGION_LOW_PASS, 2)},
    {"lpf_2p_sv", CODE(ATC_REGION_LOW_PASS, 2)},  {"lpf_4p", CODE(ATC_REGION_LOW_PASS, 4)},
    {"lpf_6p", CODE(ATC_REGION_LOW_PASS, 6)},     {"hpf_1p", CODE(ATC_REGION_HIGH_PASS, 1)},
    {"hpf_2p", CODE(ATC_REGION_HIGH_PASS, 2)},    {"hpf_2p_sv", CODE(ATC_REGION_HIGH_PASS, 2)},
    {"hpf_4p", CODE(ATC_REGION_HIGH_PASS, 4)},    {"hpf_6p", CODE(ATC_REGION_HIGH_PASS, 6)},
    {"bpf_1p", CODE(ATC_REGION_BAND_PASS, 1)},    {"bpf_2p", CODE(ATC_REGION_BAND_PASS, 2)},
    {"bpf_2p_sv", CODE(ATC_REGION_BAND_PASS, 2)}, {"brf_1p", CODE(ATC_REGION_NOTCH, 1)},
    {"brf_2p", CODE(ATC_REGION_NOTCH, 2)},        {"brf_2p_sv", CODE(ATC_REGION_NOTCH, 2)},
    {"apf_1p", CODE(ATC_REGION_ALL_PASS, 1)},     {0}};

typedef enum value_kind {
    WORD,
    NUMBER,
    KEY
} value_kind;

typedef struct setting_row {
    const char *name;
    atc_sfz_setting setting;
    value_kind kind;
    double least, most;
    const word *words; // may be null
} setting_row;

// A name with several rows sets them all.
static const setting_row rows[] = {
    {"lokey", ATC_SFZ_LOW_KEY, KEY, -1, 127, NULL},
    {"hikey", ATC_SFZ_HIGH_KEY, KEY, -1, 127, NULL},
    {"key", ATC_SFZ_LOW_KEY, KEY, -1, 127, NULL},
    {"key", ATC_SFZ_HIGH_KEY, KEY, -1, 127, NULL},
    {"key", ATC_SFZ_ROOT_KEY, KEY, 0, 127, NULL},
    {"pitchkeycenter", ATC_SFZ_ROOT_KEY, KEY, 0, 127, roots},
    {"lovel", ATC_SFZ_LOW_VELOCITY, NUMBER, 0, 127, NULL},
    {"hivel", ATC_SFZ_HIGH_VELOCITY, NUMBER, 0, 127, NULL},
    {"trigger", ATC_SFZ_TRIGGER, WORD, 0, 0, triggers},
    {"offset", ATC_SFZ_OFFSET, NUMBER, 0, MOST_FRAMES, NULL},
    {"end", ATC_SFZ_END, NUMBER, -1, MOST_FRAMES, NULL},
    {"count", ATC_SFZ_COUNT, NUMBER, 0, 65536, NULL},
    {"loopmode", ATC_SFZ_LOOP_MODE, WORD, 0, 0, loop_modes},
    {"loopstart", ATC_SFZ_LOOP_START, NUMBER, 0, MOST_FRAMES, NULL},
    {"loopend", ATC_SFZ_LOOP_END, NUMBER, 0, MOST_FRAMES, NULL},
    {"loopcount", ATC_SFZ_LOOP_COUNT, NUMBER, 0, 65536, NULL},
    {"looptype", ATC_SFZ_LOOP_TYPE, WORD, 0, 0, loop_types},
    {"direction", ATC_SFZ_REVERSED, WORD, 0, 0, directions},
    {"phase", ATC_SFZ_INVERTED, WORD, 0, 0, phases},
    {"group", ATC_SFZ_GROUP, NUMBER, -0x1p32, 0x1p32, NULL},
    {"polyphonygroup", ATC_SFZ_GROUP, NUMBER, -0x1p32, 0x1p32, NULL},
    {"offby", ATC_SFZ_OFF_BY, NUMBER, -0x1p32, 0x1p32, NULL},
    {"offmode", ATC_SFZ_OFF_MODE, WORD, 0, 0, off_modes},
    {"offtime", ATC_SFZ_OFF_TIME, NUMBER, 0, 100, NULL},
    {"polyphony", ATC_SFZ_POLYPHONY, NUMBER, 0, 65536, legatos},
    {"notepolyphony", ATC_SFZ_KEY_POLYPHONY, NUMBER, 0, 65536, NULL},
    {"noteselfmask", ATC_SFZ_SELF_MASK, WORD, 0, 0, switches},
    {"rtdead", ATC_SFZ_PLAYS_WHEN_DEAD, WORD, 0, 0, switches},
    {"rtdecay", ATC_SFZ_RELEASE_DECAY, NUMBER, 0, 200, NULL},
    {"sustainsw", ATC_SFZ_SUSTAIN, WORD, 0, 0, switches},
    {"sostenutosw", ATC_SFZ_SOSTENUTO, WORD, 0, 0, switches},
    {"seqlength", ATC_SFZ_TURNS, NUMBER, 1, 65536, NULL},
    {"seqposition", ATC_SFZ_TURN, NUMBER, 1, 65536, NULL},
    {"swlokey", ATC_SFZ_LOW_SWITCH, KEY, 0, 127, NULL},
    {"swhikey", ATC_SFZ_HIGH_SWITCH, KEY, 0, 127, NULL},
    {"swdefault", ATC_SFZ_FIRST_SWITCH, KEY, 0, 127, NULL},
    {"swvel", ATC_SFZ_PREVIOUS_VELOCITY, WORD, 0, 0, velocities},
    {"ampveltrack", ATC_SFZ_VELOCITY_TRACK, NUMBER, -100, 100, NULL},
    {"bendup", ATC_SFZ_BEND_UP, NUMBER, -9600, 9600, NULL},
    {"benddown", ATC_SFZ_BEND_DOWN, NUMBER, -9600, 9600, NULL},
    {"bendstep", ATC_SFZ_BEND_STEP_UP, NUMBER, 1, 1200, NULL},
    {"bendstep", ATC_SFZ_BEND_STEP_DOWN, NUMBER, 1, 1200, NULL},
    {"bendstepup", ATC_SFZ_BEND_STEP_UP, NUMBER, 1, 1200, NULL},
    {"bendstepdown", ATC_SFZ_BEND_STEP_DOWN, NUMBER, 1, 1200, NULL},
    {"bendsmooth", ATC_SFZ_BEND_SMOOTHING, NUMBER, 0, 10000, NULL},
    {"filtype", ATC_SFZ_FILTER, WORD, 0, 0, filters},
    {"fil2type", ATC_SFZ_FILTER_2, WORD, 0, 0, filters},
    {"xfkeycurve", ATC_SFZ_KEY_FADE_IS_LINEAR, WORD, 0, 0, fades},
    {"xfvelcurve", ATC_SFZ_VELOCITY_FADE_IS_LINEAR, WORD, 0, 0, fades},
    {"xfcccurve", ATC_SFZ_CONTROLLER_FADE_IS_LINEAR, WORD, 0, 0, fades},
    {"ampkeytrack", ATC_SFZ_VOLUME_TRACK, NUMBER, -96, 12, NULL},
    {"ampkeycenter", ATC_SFZ_VOLUME_CENTRE, KEY, 0, 127, NULL},
    {"pankeytrack", ATC_SFZ_PAN_TRACK, NUMBER, -100, 100, NULL},
    {"pankeycenter", ATC_SFZ_PAN_CENTRE, KEY, 0, 127, NULL},
    {"filkeytrack", ATC_SFZ_CUTOFF_TRACK, NUMBER, -1200, 1200, NULL},
    {"filkeycenter", ATC_SFZ_CUTOFF_CENTRE, KEY, 0, 127, NULL},
    {"fil2keytrack", ATC_SFZ_CUTOFF_2_TRACK, NUMBER, -1200, 1200, NULL},
    {"fil2keycenter", ATC_SFZ_CUTOFF_2_CENTRE, KEY, 0, 127, NULL},
};

static bool read_row(const setting_row *row, const atc_sfz_shared *shared, const char *value,
                     double *setting) {
    for (const word *each = row->words; each != NULL && each->text != NULL; each++) {
        if (strcasecmp(value, each->text) == 0) {
            *setting = each->number;
            return true;
        }
    }
    double number = 0;
    if (row->kind == WORD || !(row->kind == KEY ? atc_sfz_key(shared, value, &number)
                                                : atc_sfz_number(value, &number))) {
        if (row->words == filters) { // no filter is nearer to an unknown one than a low-pass is
            *setting = 0;
        }
        return false;
    }
    *setting = atc_clamp(number, row->least, row->most);
    return true;
}

static atc_sfz_outcome take_sample(atc_sfz_draft *draft, const atc_sfz_shared *shared,
                                   const char *path) {
    const int length = snprintf(draft->sample, sizeof draft->sample, "%s%s",
                                *path == '*' ? "" : shared->folder, path);
    if (*path == '\0' || length >= ATC_SFZ_MAX_PATH) {
        draft->sample[0] = '\0';
        return ATC_SFZ_BAD_VALUE;
    }
    for (char *slash = strchr(draft->sample, '\\'); slash != NULL; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    return ATC_SFZ_TAKEN;
}

atc_sfz_outcome atc_sfz_take_setting(atc_sfz_draft *draft, const atc_sfz_shared *shared,
                                     const atc_sfz_opcode *opcode) {
    int32_t velocity = 0;
    double gain = 0;
    if (strcmp(opcode->name, "sample") == 0) {
        return take_sample(draft, shared, opcode->value);
    }
    if (atc_sfz_numbered(opcode->name, "ampvelcurve", &velocity) && velocity < ATC_MIDI_NUMBERS) {
        if (!atc_sfz_number(opcode->value, &gain)) {
            return ATC_SFZ_BAD_VALUE;
        }
        draft->velocity_curve[velocity] = (float)atc_clamp(gain, 0, 1);
        return ATC_SFZ_TAKEN;
    }
    atc_sfz_outcome outcome = ATC_SFZ_UNKNOWN;
    for (const setting_row *row = rows; row < rows + ATC_COUNT(rows); row++) {
        if (row->name[0] == opcode->name[0] && strcmp(row->name, opcode->name) == 0) {
            const bool read = read_row(row, shared, opcode->value, &draft->settings[row->setting]);
            outcome = read ? ATC_SFZ_TAKEN : ATC_SFZ_BAD_VALUE;
            if (row->setting == ATC_SFZ_POLYPHONY) {
                draft->polyphony_header = shared->headers;
            }
        }
    }
    return outcome;
}
