// What the reader and the writer of .opm.json files share.
#ifndef ATC_FORMATS_PROJECT_JSON_H
#define ATC_FORMATS_PROJECT_JSON_H

#include "attacca/arrangement.h"
#include "formats/json.h"

#define ATC_PROJECT_MAX_MEBIBYTES 8

// In the order of their enums.
extern const atc_json_words atc_event_type_words, atc_tempo_curve_json_words, atc_quality_words,
    atc_stealing_words, atc_saturation_words;

// Refuses voices whose canonical text is over 256 KiB. They have our sizes and are not null.
atc_status atc_project_check_bank(const atc_project_def *def, atc_reporter *reporter);

#endif
