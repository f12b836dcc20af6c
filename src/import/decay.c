#include "import/decay.h"

#include "audiofile/reader.h"

#include <math.h>

enum {
    BLOCKS_PER_SECOND = 4,
    BLOCKS_BEFORE = 2 * BLOCKS_PER_SECOND,
    MOST_BLOCKS = BLOCKS_BEFORE + 16 * BLOCKS_PER_SECOND,
    CHUNK_FRAMES = 1024,
};

static atc_status add_block(atc_audiofile *audio, int64_t first, int64_t frames, double *power) {
    float samples[2 * CHUNK_FRAMES];
    for (int64_t done = 0; done < frames; done += CHUNK_FRAMES) {
        const int64_t count = atc_min64(frames - done, CHUNK_FRAMES);
        ATC_TRY(atc_audiofile_read(audio, first + done, count, true, samples));
        for (int64_t i = 0; i < 2 * count; i++) {
            *power += (double)samples[i] * samples[i] / (double)(2 * frames);
        }
    }
    return ATC_OK;
}

static atc_status add_powers(atc_import_job *job, const atc_import_stem *stem, double seconds,
                             double *powers, int32_t count) {
    const char *path = atc_job_path(job, stem->path);
    const int64_t block = stem->sample_rate / BLOCKS_PER_SECOND;
    const int64_t first = llround(seconds * stem->sample_rate) - BLOCKS_BEFORE * block;
    char why[256];
    atc_audiofile_info info;
    atc_audiofile *audio = NULL;
    ATC_TRY(atc_audiofile_probe(&job->host, path, &info, why));
    atc_status status = atc_audiofile_open(&job->host, path, &info, &audio);
    for (int32_t i = 0; status == ATC_OK && i < count; i++) {
        status = add_block(audio, first + i * block, block, &powers[i]);
    }
    atc_audiofile_close(audio);
    return status;
}

// No note starts on the line or after it: the sound carries over the line, never swells by more
// than an echo would, is 10 dB down within 2 s, and 30 dB down at the end.
static bool is_decay(const double *powers, int32_t count) {
    double before = 0;
    for (int32_t i = 0; i < BLOCKS_BEFORE; i++) {
        before = fmax(before, powers[i]);
    }
    const double first = powers[BLOCKS_BEFORE];
    bool falls = first > before * 1e-6 && first < powers[BLOCKS_BEFORE - 1];
    for (int32_t i = BLOCKS_BEFORE + 1; i < count; i++) {
        falls &= powers[i] < fmax(1.5 * fmax(powers[i - 1], powers[i - 2]), before * 1e-4);
        falls &= i < 2 * BLOCKS_BEFORE || powers[i] < before / 10;
    }
    return falls && powers[count - 1] < before * 1e-3;
}

atc_status atc_import_dies_away(atc_import_job *job, const atc_import_section *section,
                                double seconds, double end, bool *dies) {
    const double blocks = BLOCKS_BEFORE + floor((end - seconds) * BLOCKS_PER_SECOND);
    *dies = false;
    if (blocks < BLOCKS_BEFORE + 2 || blocks > MOST_BLOCKS) {
        return ATC_OK;
    }
    double powers[MOST_BLOCKS] = {0};
    for (int32_t i = 0; i < section->stem_count; i++) {
        const atc_status status =
            add_powers(job, &section->stems[i], seconds, powers, (int32_t)blocks);
        if (status != ATC_OK) { // `check` names a file that fails midway
            return status == ATC_OUT_OF_MEMORY ? status : ATC_OK;
        }
    }
    *dies = is_decay(powers, (int32_t)blocks);
    return ATC_OK;
}
