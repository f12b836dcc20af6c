// What the readers of a manifest's parts share.
#ifndef ATC_FORMATS_MANIFEST_PARTS_H
#define ATC_FORMATS_MANIFEST_PARTS_H

#include "attacca/definition.h"
#include "formats/json.h"
#include "formats/locator.h"

// Fills `item` from a list's item. False leaves it out, as not understood.
typedef bool atc_item_reader(atc_locator *locator, const atc_json *json, void *item);

typedef struct atc_list_format {
    const char *things;
    int32_t limit;
    size_t item_size;
    atc_item_reader *read;
} atc_list_format;

// Reads the list in `field`.
const void *atc_manifest_list(atc_locator *locator, const atc_json *object, const char *field,
                              const atc_list_format *format, int32_t *count);

// A list of names in quotes.
const char *const *atc_manifest_names(const atc_json *list, int32_t limit, const char *things,
                                      int32_t *count);

// Whether an object has fields, but none of `needed`, which ends with a null. That is refused with
// `remedy`, or skipped in a newer format: ignoring the fields would change what it means.
bool atc_manifest_lacks(const atc_json *object, const char *const *needed, const char *remedy);

// These leave their results alone when the object lacks the fields.
void atc_manifest_signature(const atc_json *object, int32_t *numerator, int32_t *denominator);
void atc_manifest_quantum(const atc_json *object, atc_quantum *quantum, int32_t *every);

// The words for the values of enums. A null is a value that has none.
extern const char *const atc_manifest_orders[3];
extern const char *const atc_manifest_parameter_kinds[3];
extern const char *const atc_manifest_filters[3];
extern const char *const atc_manifest_targets[2];
extern const char *const atc_manifest_shapes[2];
extern const char *const atc_manifest_quanta[7];
extern const char *const atc_manifest_section_kinds[3];
extern const char *const atc_manifest_operators[6];
extern const char *const atc_manifest_entries[4];
extern const char *const atc_manifest_fade_curves[4];

extern const atc_list_format atc_manifest_sections, atc_manifest_rules, atc_manifest_parameters,
    atc_manifest_layers, atc_manifest_curves, atc_manifest_tempos, atc_manifest_meters;

// The fields that every kind of file gives a section, to start a list of known ones.
#define ATC_SECTION_FIELDS                                                                         \
    "id", "name", "kind", "pickupBeats", "tempo", "timeSignature", "tempoMap", "meterMap", "loop", \
        "loopPickup", "loopCount", "then", "minDwellBeats", "quantize", "every",                   \
        "cooldownSeconds", "duckDb", "duckAttackSeconds", "duckReleaseSeconds", "color"

// All of a section but its length, stems and markers. False leaves it out, as not understood.
bool atc_manifest_section_settings(atc_locator *locator, const atc_json *json,
                                   atc_section_def *def);

// A section's "stems" and a marker's "tails".
void atc_manifest_stems(atc_locator *locator, const atc_json *section, atc_section_def *def);
void atc_manifest_tails(atc_locator *locator, const atc_json *marker, atc_marker_def *def);

#endif
