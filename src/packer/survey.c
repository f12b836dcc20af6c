#include "packer/survey.h"

#include "base/crc.h"
#include "base/util.h"
#include "packer/page_walk.h"
#include "vorbis/page.h"

static uint32_t bits_of(float sample) {
    uint32_t bits = 0;
    memcpy(&bits, &sample, sizeof bits);
    return bits;
}

static bool holds(int32_t codec, float sample) {
    const float scale = atc_pack_full_scale(codec);
    return codec == ATC_PACK_F32 ||
           (sample >= -1 && sample < 1 &&
            bits_of((float)(int32_t)(sample * scale) / scale) == bits_of(sample));
}

void atc_survey_add(atc_survey *survey, const atc_source *source, atc_pack_bytes page) {
    survey->crc = atc_crc32(survey->crc, page.data, page.size);
    if (source->kind == ATC_SOURCE_VORBIS) {
        return;
    }
    const float *samples = (const void *)page.data;
    for (size_t i = 0; i < page.size / sizeof(float); i++) {
        while (!holds(survey->codec, samples[i])) {
            survey->codec++;
        }
        if (i % 2 == 1 && bits_of(samples[i]) != bits_of(samples[i - 1])) {
            survey->channels = 2;
        }
    }
}

size_t atc_survey_narrow(const atc_survey *survey, atc_pack_bytes page, uint8_t *out) {
    const float *samples = (const void *)page.data;
    const int32_t bytes = atc_pack_sample_bytes(survey->codec);
    const double scale = atc_pack_full_scale(survey->codec);
    size_t size = 0;
    for (size_t i = 0; i < page.size / sizeof(float); i += survey->channels == 1 ? 2 : 1) {
        // Clamped in case the file has changed since the survey.
        const uint32_t bits =
            survey->codec == ATC_PACK_F32
                ? bits_of(samples[i])
                : (uint32_t)(int32_t)atc_clamp(samples[i] * scale, -scale, scale - 1);
        atc_put_little(out + size, bits, bytes);
        size += (size_t)bytes;
    }
    return size;
}

static bool same_layout(const atc_source *a, const atc_source *b) {
    if (a->frames != b->frames || a->page_count != b->page_count || a->vorbis != b->vorbis) {
        return false;
    }
    const size_t count = (size_t)a->page_count;
    return a->kind != ATC_SOURCE_VORBIS ||
           (!memcmp(a->page_starts, b->page_starts, count * sizeof(int64_t)) &&
            !memcmp(atc_vorbis_pages(a), atc_vorbis_pages(b), count * sizeof(atc_vorbis_page)));
}

static atc_status compare_pages(atc_page_walk *a, atc_page_walk *b, bool *same) {
    for (int32_t page = 0; *same && page < a->source->page_count; page++) {
        atc_pack_bytes ours;
        atc_pack_bytes theirs;
        ATC_TRY(atc_page_walk_read(a, page, &ours));
        ATC_TRY(atc_page_walk_read(b, page, &theirs));
        *same = memcmp(ours.data, theirs.data, ours.size) == 0;
    }
    return ATC_OK;
}

atc_status atc_same_audio(const atc_source *a, const atc_source *b, bool *same) {
    atc_page_walk walks[] = {{.source = a}, {.source = b}};
    *same = same_layout(a, b);
    const atc_status status = compare_pages(&walks[0], &walks[1], same);
    atc_page_walk_end(&walks[0]);
    atc_page_walk_end(&walks[1]);
    return status;
}
