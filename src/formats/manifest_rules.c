#include "formats/manifest_parts.h"

static bool read_comparison(atc_locator *locator, const atc_json *json, void *item) {
    static const char *const fields[] = {"parameter", "op", "value", NULL};
    (void)locator;
    atc_comparison_def *def = item;
    *def = atc_comparison_def_defaults();
    const int32_t skipped = json->document->skipped;
    (void)atc_json_object(json, fields);
    def->op =
        (atc_operator)atc_json_word(json, "op", ATC_JSON_WORDS(atc_manifest_operators), ATC_EQUAL);
    if (json->document->skipped != skipped) {
        return false;
    }
    def->parameter = atc_json_text(json, "parameter");
    atc_json_require(json, "value");
    const atc_json value = atc_json_get(json, "value");
    if (atc_json_type_of(&value) == ATC_JSON_TEXT) {
        def->label = atc_json_as_text(&value);
    } else if (atc_json_expect(&value, ATC_JSON_NUMBER, "a number, or a label in quotes")) {
        def->value = atc_json_as_number(&value, &atc_range_value, 0);
    }
    return true;
}

static void read_when(atc_locator *locator, const atc_json *rule, atc_rule_def *def) {
    static const char *const fields[] = {"all", "any", NULL};
    static const atc_list_format comparisons = {"comparisons", ATC_MAX_ITEMS,
                                                sizeof(atc_comparison_def), read_comparison};
    const atc_json when = atc_json_get(rule, "when");
    if (!atc_json_expect(&when, ATC_JSON_OBJECT, "{\"all\": [...]} or {\"any\": [...]}")) {
        return;
    }
    if (atc_manifest_lacks(&when, fields,
                           "put the comparisons in {\"all\": [...]} or {\"any\": [...]}")) {
        return;
    }
    (void)atc_json_object(&when, fields);
    def->all = atc_manifest_list(locator, &when, "all", &comparisons, &def->all_count);
    def->any = atc_manifest_list(locator, &when, "any", &comparisons, &def->any_count);
    def->always = def->all_count == 0 && def->any_count == 0;
}

// One name, or a list of them.
static const char *const *read_sections(const atc_json *rule, const char *field, int32_t *count) {
    const atc_json names = atc_json_get(rule, field);
    if (atc_json_type_of(&names) != ATC_JSON_TEXT) {
        return atc_manifest_names(&names, ATC_MAX_SECTIONS, "sections", count);
    }
    const char **only = atc_json_allocate(names.document, 1, sizeof(const char *));
    if (only != NULL) {
        *only = atc_json_as_text(&names);
        *count = 1;
    }
    return only;
}

static void read_entry(const atc_json *rule, atc_rule_def *def) {
    const atc_json entry = atc_json_get(rule, "entry");
    if (atc_json_type_of(&entry) != ATC_JSON_OBJECT) {
        def->entry = (atc_entry)atc_json_as_word(&entry, ATC_JSON_WORDS(atc_manifest_entries),
                                                 ATC_ENTRY_DEFAULT);
    } else if (entry.document->newer && !atc_json_has(&entry, "marker")) {
        entry.document->skipped++;
    } else {
        def->entry = ATC_ENTRY_MARKER;
        def->entry_marker = atc_json_text(&entry, "marker");
    }
}

static bool read_rule(atc_locator *locator, const atc_json *json, void *item) {
    static const char *const fields[] = {"from",          "except",    "to",      "when",
                                         "quantize",      "every",     "entry",   "fadeOutBeats",
                                         "fadeInBeats",   "fadeCurve", "segment", "stinger",
                                         "minDwellBeats", "id",        NULL};
    atc_rule_def *def = item;
    *def = atc_rule_def_defaults();
    const int32_t skipped = json->document->skipped;
    (void)atc_json_object(json, fields);
    def->from = read_sections(json, "from", &def->from_count);
    def->except = read_sections(json, "except", &def->except_count);
    def->to = atc_json_text(json, "to");
    read_when(locator, json, def);
    atc_manifest_quantum(json, &def->quantum, &def->every);
    read_entry(json, def);
    def->fade_out_beats = atc_json_number(json, "fadeOutBeats", &atc_range_short_beats, ATC_UNSET);
    def->fade_in_beats = atc_json_number(json, "fadeInBeats", &atc_range_short_beats, ATC_UNSET);
    def->fade_curve = (atc_fade_curve)atc_json_word(json, "fadeCurve",
                                                    ATC_JSON_WORDS(atc_manifest_fade_curves), 0);
    def->segment = atc_json_text(json, "segment");
    def->stinger = atc_json_text(json, "stinger");
    def->min_dwell_beats = atc_json_number(json, "minDwellBeats", &atc_range_position, 0);
    return json->document->skipped == skipped;
}

const atc_list_format atc_manifest_rules = {"rules", ATC_MAX_RULES, sizeof(atc_rule_def),
                                            read_rule};
