// What a source holds, found by reading all of it.
#ifndef ATC_PACKER_SURVEY_H
#define ATC_PACKER_SURVEY_H

#include "pack/layout.h"
#include "stream/source.h"

// Start from atc_survey_begin, and add every page.
typedef struct atc_survey {
    uint32_t crc;
    // Of samples: the least that holds them without loss.
    int32_t channels;
    int32_t codec; // an atc_pack_codec
} atc_survey;

static inline atc_survey atc_survey_begin(void) {
    return (atc_survey){ATC_PACK_CRC_SEED, 1, ATC_PACK_S16};
}

void atc_survey_add(atc_survey *survey, const atc_source *source, atc_pack_bytes page);

// Writes a page of stereo floats in the form that the survey found, and returns its size.
size_t atc_survey_narrow(const atc_survey *survey, atc_pack_bytes page, uint8_t *out);

// Whether two sources would play the same.
atc_status atc_same_audio(const atc_source *a, const atc_source *b, bool *same);

#endif
