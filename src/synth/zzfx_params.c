// Reads a JavaScript list of numbers, with holes, as the ZzFX designer exports it.
#include "base/number.h"
#include "plan/ranges.h"
#include "synth/zzfx.h"

#define SPACE " \t\r\n"
#define REMEDY "paste what the ZzFX designer exports, such as zzfx(...[.9,0,110,,.16])"

static const atc_range any = {-1e9, 1e9, false, "use a number within a billion"};
static const atc_range level = {-1000, 1000, false, "use a number within 1,000"};
static const atc_range seconds = {0, 1000, false, "use 0 to 1,000 seconds"};
static const atc_range curve = {0, 1e9, false, "use a number that is not negative"};
// The cutoff is twice this, and the filter is unstable from half the sample rate.
static const atc_range filter = {-11024, 11024, false, "use a number within 11,024"};

static const struct {
    const char *name;
    double fallback;
    const atc_range *range;
} slots[ATC_ZZFX_SLOTS] = {
    {"volume", 1, &level},     {"randomness", 0.05, &any}, {"frequency", 220, &any},
    {"attack", 0, &seconds},   {"sustain", 0, &seconds},   {"release", 0.1, &seconds},
    {"shape", 0, &any},        {"shapeCurve", 1, &curve},  {"slide", 0, &any},
    {"deltaSlide", 0, &any},   {"pitchJump", 0, &any},     {"pitchJumpTime", 0, &any},
    {"repeatTime", 0, &level}, {"noise", 0, &any},         {"modulation", 0, &any},
    {"bitCrush", 0, &level},   {"delay", 0, &seconds},     {"sustainVolume", 1, &level},
    {"decay", 0, &seconds},    {"tremolo", 0, &level},     {"filter", 0, &filter}};

// Moves past `token` and the space around it, if it comes next.
static bool take(const char **text, const char *token) {
    *text += strspn(*text, SPACE);
    if (strncmp(*text, token, strlen(token)) != 0) {
        return false;
    }
    *text += strlen(token);
    *text += strspn(*text, SPACE);
    return true;
}

static atc_status read_slot(const char **text, int32_t slot, atc_reporter *reporter,
                            atc_zzfx_params *params) {
    const size_t length = strcspn(*text, ",]);/" SPACE);
    if (length == 0 || take(text, "undefined")) {
        return ATC_OK;
    }
    if (slot >= ATC_ZZFX_SLOTS) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "invalid-zzfx", REMEDY,
                        "a ZzFX sound has at most %d numbers", ATC_ZZFX_SLOTS);
    }
    char word[64] = "";
    memcpy(word, *text, length < sizeof word ? length : sizeof word - 1);
    if (length >= sizeof word || !atc_parse_number(word, &params->at[slot])) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "invalid-zzfx", REMEDY,
                        "ZzFX's %s is \"%s\", which is not a number", slots[slot].name, word);
    }
    *text += length;
    const atc_range *range = slots[slot].range;
    if (params->at[slot] < range->min || params->at[slot] > range->max) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "out-of-range", range->remedy,
                        "ZzFX's %s is %s, which is out of range", slots[slot].name, word);
    }
    return ATC_OK;
}

atc_status atc_zzfx_parse(const char *text, atc_reporter *reporter, atc_zzfx_params *params) {
    for (int32_t slot = 0; slot < ATC_ZZFX_SLOTS; slot++) {
        params->at[slot] = slots[slot].fallback;
    }
    const bool call = take(&text, "zzfx") && take(&text, "(");
    (void)take(&text, "...");
    const bool list = take(&text, "[");
    int32_t slot = 0;
    do {
        ATC_TRY(read_slot(&text, slot, reporter, params));
        slot += slot < ATC_ZZFX_SLOTS;
    } while (take(&text, ","));
    const bool closed = (!list || take(&text, "]")) && (!call || take(&text, ")"));
    (void)take(&text, ";");
    // The designer puts the sound's name in a comment.
    if (!closed || (*text != '\0' && !take(&text, "//"))) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "invalid-zzfx", REMEDY,
                        "the ZzFX list does not end as it should, after its %s",
                        slots[slot - 1].name);
    }
    return ATC_OK;
}
