#include "formats/manifest_parts.h"

static bool read_tempo_point(atc_locator *locator, const atc_json *json, void *item) {
    static const char *const fields[] = {"beat", "bpm", "curve", "endBpm", NULL};
    static const char *const curves[] = {"step", "linear"};
    (void)locator;
    atc_tempo_point *point = item;
    *point = atc_tempo_point_defaults();
    (void)atc_json_object(json, fields);
    atc_json_require(json, "bpm");
    point->quarter = atc_json_number(json, "beat", &atc_range_position, 0);
    point->bpm = atc_json_number(json, "bpm", &atc_range_tempo, 0);
    point->curve = (atc_tempo_curve)atc_json_word(json, "curve", ATC_JSON_WORDS(curves), 0);
    point->end_bpm = atc_json_number(json, "endBpm", &atc_range_tempo, 0);
    return true;
}

static bool read_meter_point(atc_locator *locator, const atc_json *json, void *item) {
    static const char *const fields[] = {"bar", "timeSignature", NULL};
    (void)locator;
    atc_meter_point *point = item;
    *point = atc_meter_point_defaults();
    (void)atc_json_object(json, fields);
    atc_json_require(json, "timeSignature");
    point->bar = atc_json_integer(json, "bar", &atc_range_bars, 1);
    atc_manifest_signature(json, &point->numerator, &point->denominator);
    return true;
}

const atc_list_format atc_manifest_tempos = {"tempo points", ATC_MAX_ITEMS, sizeof(atc_tempo_point),
                                             read_tempo_point};
const atc_list_format atc_manifest_meters = {"meter points", ATC_MAX_ITEMS, sizeof(atc_meter_point),
                                             read_meter_point};

static bool read_marker(atc_locator *locator, const atc_json *json, void *item) {
    static const char *const fields[] = {"name", "frame", "beat", "exit", "tails", "id", NULL};
    atc_marker_def *def = item;
    *def = atc_marker_def_defaults();
    (void)atc_json_object(json, fields);
    if (!atc_json_has(json, "frame") && !atc_json_has(json, "beat")) {
        ATC_JSON_REFUSE(json, "missing-field", "give it a \"beat\" or a \"frame\"",
                        "the marker has no position");
    }
    def->name = atc_json_text(json, "name");
    def->frame = (int64_t)atc_json_number(json, "frame", &atc_range_frame, ATC_UNSET);
    def->beat = atc_json_number(json, "beat", &atc_range_position, 0);
    def->exit = atc_json_flag(json, "exit", false);
    atc_manifest_tails(locator, json, def);
    return true;
}

static bool read_choice(atc_locator *locator, const atc_json *json, void *item) {
    static const char *const fields[] = {"to", "weight", NULL};
    (void)locator;
    atc_choice_def *def = item;
    *def = atc_choice_def_defaults();
    if (atc_json_type_of(json) == ATC_JSON_OBJECT) {
        (void)atc_json_object(json, fields);
        atc_json_require(json, "to");
        def->section = atc_json_text(json, "to");
        def->weight = atc_json_number(json, "weight", &atc_range_weight, 1);
    } else {
        def->section = atc_json_as_text(json);
    }
    return true;
}

static void read_then(atc_locator *locator, const atc_json *section, atc_section_def *def) {
    static const atc_list_format choices = {"choices", ATC_MAX_CHOICES, sizeof(atc_choice_def),
                                            read_choice};
    const atc_json then = atc_json_get(section, "then");
    if (atc_json_type_of(&then) == ATC_JSON_TEXT) {
        def->then = atc_json_as_text(&then);
        return;
    }
    if (!atc_json_expect(&then, ATC_JSON_OBJECT,
                         "a section's id, or a choice such as {\"shuffle\": [\"a\", \"b\"]}")) {
        return;
    }
    int32_t lists = 0;
    for (size_t i = 0; i < ATC_COUNT(atc_manifest_orders); i++) {
        if (atc_json_has(&then, atc_manifest_orders[i])) {
            lists++;
            def->then_order = (atc_order)i;
        }
    }
    if (lists == 1) {
        def->then_choices = atc_manifest_list(locator, &then, atc_manifest_orders[def->then_order],
                                              &choices, &def->then_choice_count);
    } else if (then.document->newer) {
        then.document->skipped++;
    } else {
        ATC_JSON_REFUSE(&then, "invalid-value",
                        "give it one of \"sequence\", \"shuffle\" and \"random\"",
                        "then must have exactly one list of sections");
    }
}

static void read_timing(atc_locator *locator, const atc_json *json, atc_section_def *def) {
    def->pickup_beats = atc_json_number(json, "pickupBeats", &atc_range_short_beats, 0);
    def->tempo = atc_json_number(json, "tempo", &atc_range_tempo, 0);
    atc_manifest_signature(json, &def->numerator, &def->denominator);
    def->tempo_map =
        atc_manifest_list(locator, json, "tempoMap", &atc_manifest_tempos, &def->tempo_point_count);
    def->meter_map =
        atc_manifest_list(locator, json, "meterMap", &atc_manifest_meters, &def->meter_point_count);
}

static void read_stinger(const atc_json *json, atc_section_def *def) {
    atc_manifest_quantum(json, &def->quantum, &def->every);
    def->cooldown_seconds = atc_json_number(json, "cooldownSeconds", &atc_range_seconds, 0);
    def->duck_db = atc_json_number(json, "duckDb", &atc_range_duck, 0);
    def->duck_attack_seconds =
        atc_json_number(json, "duckAttackSeconds", &atc_range_seconds, def->duck_attack_seconds);
    def->duck_release_seconds =
        atc_json_number(json, "duckReleaseSeconds", &atc_range_seconds, def->duck_release_seconds);
}

bool atc_manifest_section_settings(atc_locator *locator, const atc_json *json,
                                   atc_section_def *def) {
    *def = atc_section_def_defaults();
    const int32_t skipped = json->document->skipped;
    def->kind = (atc_section_kind)atc_json_word(
        json, "kind", ATC_JSON_WORDS(atc_manifest_section_kinds), ATC_KIND_SECTION);
    if (json->document->skipped != skipped) {
        return false;
    }
    def->id = atc_json_text(json, "id");
    def->name = atc_json_text(json, "name");
    read_timing(locator, json, def);
    def->loop = atc_json_flag(json, "loop", false);
    def->loop_pickup = atc_json_flag(json, "loopPickup", true);
    def->loop_count = atc_json_integer(json, "loopCount", &atc_range_loop_count, 0);
    def->min_dwell_beats = atc_json_number(json, "minDwellBeats", &atc_range_position, 0);
    read_then(locator, json, def);
    read_stinger(json, def);
    return true;
}

static bool read_section(atc_locator *locator, const atc_json *json, void *item) {
    static const char *const fields[] = {ATC_SECTION_FIELDS, "bars", "lengthFrames", "stems",
                                         "markers",          NULL};
    static const atc_list_format markers = {"markers", ATC_MAX_ITEMS, sizeof(atc_marker_def),
                                            read_marker};
    atc_section_def *def = item;
    (void)atc_json_object(json, fields);
    if (!atc_manifest_section_settings(locator, json, def)) {
        return false;
    }
    def->length_frames = (int64_t)atc_json_number(json, "lengthFrames", &atc_range_length, 0);
    def->bars = atc_json_integer(json, "bars", &atc_range_bars, 0);
    atc_manifest_stems(locator, json, def);
    def->markers = atc_manifest_list(locator, json, "markers", &markers, &def->marker_count);
    return true;
}

const atc_list_format atc_manifest_sections = {"sections", ATC_MAX_SECTIONS,
                                               sizeof(atc_section_def), read_section};
