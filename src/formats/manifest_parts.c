#include "formats/manifest_parts.h"

const char *const atc_manifest_orders[3] = {"random", "shuffle", "sequence"};
const char *const atc_manifest_parameter_kinds[3] = {"continuous", "discrete", "labeled"};
const char *const atc_manifest_filters[3] = {"none", "lowpass", "highpass"};
const char *const atc_manifest_targets[2] = {"volume", "cutoff"};
const char *const atc_manifest_shapes[2] = {"linear", "smooth"};
const char *const atc_manifest_quanta[7] = {NULL,   "immediate",  "beat",      "bar",
                                            "bars", "sectionEnd", "exitMarker"};
const char *const atc_manifest_section_kinds[3] = {"section", "transition", "stinger"};
const char *const atc_manifest_operators[6] = {"==", "!=", "<", "<=", ">", ">="};
const char *const atc_manifest_entries[4] = {NULL, "start", "sync", "resume"};
const char *const atc_manifest_fade_curves[4] = {NULL, "linear", "equalPower", "exponential"};

const void *atc_manifest_list(atc_locator *locator, const atc_json *object, const char *field,
                              const atc_list_format *format, int32_t *count) {
    const atc_json list = atc_json_get(object, field);
    const int32_t length = atc_json_count(&list, format->limit, format->things);
    char *items = length == 0 ? NULL : atc_json_allocate(list.document, length, format->item_size);
    *count = 0;
    for (int32_t i = 0; items != NULL && i < length; i++) {
        const atc_json item = atc_json_item(&list, i);
        if (item.value == NULL) {
            ATC_JSON_REFUSE(&item, "wrong-type", "remove it from the list", "an item of %s is null",
                            field);
        } else {
            *count += format->read(locator, &item, items + (size_t)*count * format->item_size);
        }
    }
    return items;
}

const char *const *atc_manifest_names(const atc_json *list, int32_t limit, const char *things,
                                      int32_t *count) {
    *count = atc_json_count(list, limit, things);
    const char **names = atc_json_allocate(list->document, *count, sizeof(const char *));
    for (int32_t i = 0; names != NULL && i < *count; i++) {
        const atc_json item = atc_json_item(list, i);
        names[i] = atc_json_as_text(&item);
    }
    return names;
}

bool atc_manifest_lacks(const atc_json *object, const char *const *needed, const char *remedy) {
    for (size_t i = 0; needed[i] != NULL; i++) {
        if (atc_json_has(object, needed[i])) {
            return false;
        }
    }
    atc_json_cursor first = {0};
    if (!atc_json_next(object, &first)) {
        return false;
    }
    if (object->document->newer) {
        object->document->skipped++;
    } else {
        ATC_JSON_REFUSE(object, "missing-field", remedy, "there is \"%s\", but no \"%s\"",
                        first.json.place.field, needed[0]);
    }
    return true;
}

void atc_manifest_signature(const atc_json *object, int32_t *numerator, int32_t *denominator) {
    const atc_json pair = atc_json_get(object, "timeSignature");
    if (!atc_json_expect(&pair, ATC_JSON_LIST, "two numbers, such as [3, 4]")) {
        return;
    }
    const atc_json beats = atc_json_item(&pair, 0);
    const atc_json unit = atc_json_item(&pair, 1);
    if (beats.value == NULL || unit.value == NULL || atc_json_item(&pair, 2).value != NULL) {
        ATC_JSON_REFUSE(&pair, "wrong-type", "write two numbers, such as [3, 4]",
                        "timeSignature is not a pair");
    }
    *numerator = (int32_t)atc_json_as_number(&beats, &atc_range_numerator, 0);
    *denominator = (int32_t)atc_json_as_number(&unit, &atc_range_denominator, 0);
}

void atc_manifest_quantum(const atc_json *object, atc_quantum *quantum, int32_t *every) {
    *quantum = (atc_quantum)atc_json_word(object, "quantize", ATC_JSON_WORDS(atc_manifest_quanta),
                                          (int32_t)*quantum);
    *every = atc_json_integer(object, "every", &atc_range_bars, *every);
}
