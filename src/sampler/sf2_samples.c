#include "sampler/sf2_samples.h"

enum {
    TYPE_VORBIS = 0x10,
    TYPE_ROM = 0x8000,
    HIGHEST_RATE = 1 << 22,
    PIECE_FRAMES = 8192
};

atc_sf2_sample atc_sf2_sample_at(const atc_sf2_file *file, int32_t index) {
    const uint8_t *fields = atc_sf2_record(&file->samples, index) + ATC_SF2_NAME_BYTES;
    const uint32_t rate = atc_sf2_long(fields + 16);
    const uint32_t type = atc_sf2_word(fields + 24);
    atc_sf2_sample sample = {.start = atc_sf2_long(fields),
                             .end = atc_sf2_long(fields + 4),
                             .loop_start = atc_sf2_long(fields + 8),
                             .loop_end = atc_sf2_long(fields + 12),
                             .rate = rate <= HIGHEST_RATE ? (int32_t)rate : 0,
                             .root_key = fields[20] < ATC_MIDI_NUMBERS ? fields[20] : 60,
                             .cents = fields[21] < 128 ? fields[21] : fields[21] - 256,
                             .compressed = (type & TYPE_VORBIS) != 0};
    if (!sample.compressed) {
        sample.loop_start -= sample.start;
        sample.loop_end -= sample.start;
    }
    if ((type & TYPE_ROM) != 0) {
        sample.fault = "is in a sound card's ROM";
    } else if (sample.end <= sample.start) {
        sample.fault = "is empty";
    } else if ((uint64_t)sample.end > file->audio.size / (sample.compressed ? 1 : 2)) {
        sample.fault = "lies outside the audio";
    } else if (sample.rate == 0) {
        sample.fault = "has an impossible sample rate";
    }
    return sample;
}

static atc_status convert(const atc_sf2_file *file, uint64_t first, int32_t frames, float *out) {
    uint8_t high[2 * PIECE_FRAMES];
    uint8_t low[PIECE_FRAMES] = {0};
    for (int32_t done = 0; done < frames; done += PIECE_FRAMES) {
        const size_t count = (size_t)atc_min32(PIECE_FRAMES, frames - done);
        const uint64_t at = first + (uint64_t)done;
        ATC_TRY(atc_file_read(&file->file, file->audio.offset + 2 * at, high, 2 * count));
        if (file->low_bytes.size > 0) {
            ATC_TRY(atc_file_read(&file->file, file->low_bytes.offset + at, low, count));
        }
        for (size_t i = 0; i < count; i++) {
            out[(size_t)done + i] = (float)(atc_sf2_short(high + 2 * i) * 256 + low[i]) * 0x1p-23F;
        }
    }
    return ATC_OK;
}

static atc_status load_plain(atc_bank *bank, const atc_sf2_sample *sample, int64_t max_floats,
                             atc_sample_audio *audio) {
    if (sample->end - sample->start > max_floats) {
        return ATC_LIMIT_EXCEEDED;
    }
    audio->frames = (int32_t)(sample->end - sample->start);
    audio->data = atc_allocate_raw(&bank->host, (size_t)audio->frames, sizeof(float));
    if (audio->data == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    return convert(bank->context, (uint64_t)sample->start, audio->frames, audio->data);
}

static atc_status load_compressed(atc_bank *bank, const atc_sf2_sample *sample, int32_t index,
                                  int64_t max_floats, atc_sample_audio *audio) {
    atc_sf2_file *file = bank->context;
    const size_t size = (size_t)(sample->end - sample->start);
    uint8_t *bytes = atc_allocate_raw(&bank->host, size, 1);
    if (bytes == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    atc_ogg_audio decoded = {0};
    atc_status status =
        atc_file_read(&file->file, file->audio.offset + (uint64_t)sample->start, bytes, size);
    if (status == ATC_OK) {
        status = atc_ogg_decode(&file->decoder, bytes, size, max_floats, &decoded);
    }
    atc_release(&bank->host, bytes);
    audio->data = decoded.samples;
    audio->frames = (int32_t)decoded.frames;
    if (status == ATC_UNSUPPORTED || (status == ATC_OK && decoded.channels != 1)) {
        return ATC_INVALID_DATA;
    }
    if (status == ATC_OK && decoded.damaged) {
        ATC_BANK_WARN(bank, "damaged-sample", "replace the sample",
                      "part of sample \"%s\" is damaged, and silent", bank->samples[index].name);
    }
    return status;
}

atc_status atc_sf2_load_sample(atc_bank *bank, int32_t index, int64_t max_floats,
                               atc_sample_audio *audio) {
    const atc_sf2_sample sample = atc_sf2_sample_at(bank->context, index);
    *audio = (atc_sample_audio){
        .channels = 1,
        .rate = sample.rate,
        .loop_start = (int32_t)atc_clamp((double)sample.loop_start, INT32_MIN, INT32_MAX),
        .loop_end = (int32_t)atc_clamp((double)sample.loop_end, INT32_MIN, INT32_MAX)};
    const atc_status status = sample.compressed
                                  ? load_compressed(bank, &sample, index, max_floats, audio)
                                  : load_plain(bank, &sample, max_floats, audio);
    if (status != ATC_OK) {
        atc_release(&bank->host, audio->data);
        audio->data = NULL;
    }
    return status;
}
