#include "audiofile/reader.h"

#include "audiofile/header.h"
#include "audiofile/input.h"
#include "base/memory.h"
#include "base/util.h"
#include "dsp/mix.h"

#include <stdio.h>

enum {
    SKIP_FRAMES = 1024,
    HURRY_SECONDS = 10, // the longest way that a hurried read still decodes
    MAX_HOURS = 24,
};

struct atc_audiofile {
    const atc_host *host;
    atc_audiofile_info info;
    atc_audio_header header;
    SNDFILE *decoder;
    SF_INFO stated;
    int64_t position; // the frame that the decoder gives next
    bool approximate;
    atc_audio_input input;
};

static void stop_decoder(atc_audiofile *file) {
    if (file->decoder != NULL) {
        (void)sf_close(file->decoder);
        file->decoder = NULL;
    }
}

void atc_audiofile_close(atc_audiofile *file) {
    if (file != NULL) {
        stop_decoder(file);
        atc_file_close(&file->input.file);
        atc_release(file->host, file);
    }
}

static atc_status open_input(const atc_host *host, const char *path, atc_audiofile **opened) {
    atc_audiofile *file = *opened = atc_allocate(host, 1, sizeof *file);
    if (file == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    file->host = host;
    ATC_TRY(atc_file_open(host, path, &file->input.file));
    file->header = atc_audio_header_read(&file->input);
    file->input.overstate_size = file->header.mp3 && !file->header.mp3_length;
    atc_audio_header_mend(&file->input);
    return file->input.status;
}

// Goes back to frame 0 with a new decoder: a seek would leave a lossy one's history behind.
static atc_status restart(atc_audiofile *file) {
    char why[256];
    stop_decoder(file);
    file->position = 0;
    file->approximate = false;
    ATC_TRY(atc_audio_input_decode(&file->input, &file->decoder, &file->stated, why));
    const bool unchanged = file->stated.channels == file->info.channels &&
                           file->stated.samplerate == file->info.sample_rate;
    return unchanged ? ATC_OK : ATC_INVALID_DATA;
}

static int64_t decode(atc_audiofile *file, float *out, int64_t frames) {
    const int64_t decoded = atc_max64(sf_readf_float(file->decoder, out, frames), 0);
    file->position += decoded;
    return decoded;
}

// Stops early if the audio does.
static void decode_up_to(atc_audiofile *file, int64_t frame) {
    float discarded[2 * SKIP_FRAMES];
    while (file->position < frame &&
           decode(file, discarded, atc_min64(SKIP_FRAMES, frame - file->position)) > 0) {
    }
}

static bool seek(atc_audiofile *file, int64_t frame) {
    file->position = sf_seek(file->decoder, frame, SEEK_SET);
    return file->position == frame;
}

static bool seeks_exactly(int format) {
    switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
    case SF_FORMAT_PCM_16:
    case SF_FORMAT_PCM_24:
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_FLOAT:
    case SF_FORMAT_DOUBLE:
    case SF_FORMAT_ULAW:
    case SF_FORMAT_ALAW:
        return true;
    default:
        return false;
    }
}

static bool has_last_frame(atc_audiofile *file) {
    float last[2];
    return seek(file, file->stated.frames - 1) && decode(file, last, 1) == 1;
}

// libsndfile measures PCM by the file's size, but takes a compressed file's word for its length.
static atc_status measure(atc_audiofile *file) {
    atc_audiofile_info *info = &file->info;
    const int container = file->stated.format & SF_FORMAT_TYPEMASK;
    const bool unknown = file->stated.frames == SF_COUNT_MAX || file->input.overstate_size;
    info->frames = file->stated.frames;
    info->truncated = file->header.cut_short && !file->header.mp3;
    if (unknown || (file->header.mp3 && file->header.cut_short) ||
        (container == SF_FORMAT_FLAC && !has_last_frame(file))) {
        ATC_TRY(restart(file));
        decode_up_to(file, (int64_t)info->sample_rate * 3600 * MAX_HOURS + 1);
        info->truncated = unknown ? container == SF_FORMAT_OGG : file->position < info->frames;
        info->frames = file->position;
    }
    return file->input.status;
}

static atc_status examine(atc_audiofile *file, char why[static 256]) {
    ATC_TRY(atc_audio_input_decode(&file->input, &file->decoder, &file->stated, why));
    const SF_INFO *stated = &file->stated;
    if (stated->channels > 2) {
        (void)snprintf(why, 256, "it has %d channels, and only mono and stereo are supported",
                       stated->channels);
        return ATC_UNSUPPORTED;
    }
    if (stated->samplerate < ATC_MIN_SAMPLE_RATE || stated->samplerate > ATC_MAX_SAMPLE_RATE) {
        (void)snprintf(why, 256, "its sample rate is %d Hz, outside %d to %d", stated->samplerate,
                       ATC_MIN_SAMPLE_RATE, ATC_MAX_SAMPLE_RATE);
        return ATC_LIMIT_EXCEEDED;
    }
    file->info = (atc_audiofile_info){
        .sample_rate = stated->samplerate,
        .channels = stated->channels,
        .exact_seeks = seeks_exactly(stated->format),
        .unknown_padding =
            (stated->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG && !file->header.mp3_padding,
    };
    ATC_TRY(measure(file));
    if (file->info.frames > (int64_t)stated->samplerate * 3600 * MAX_HOURS) {
        (void)snprintf(why, 256, "it lasts more than %d hours", MAX_HOURS);
        return ATC_LIMIT_EXCEEDED;
    }
    return ATC_OK;
}

atc_status atc_audiofile_probe(const atc_host *host, const char *path, atc_audiofile_info *info,
                               char why[static 256]) {
    atc_audiofile *file = NULL;
    atc_status status = open_input(host, path, &file);
    if (status == ATC_OK) {
        status = examine(file, why);
        *info = file->info;
    }
    atc_audiofile_close(file);
    return status;
}

atc_status atc_audiofile_open(const atc_host *host, const char *path,
                              const atc_audiofile_info *info, atc_audiofile **file) {
    atc_status status = open_input(host, path, file);
    if (status == ATC_OK) {
        (*file)->info = *info;
        status = restart(*file);
    }
    if (status != ATC_OK) {
        atc_audiofile_close(*file);
        *file = NULL;
    }
    return status;
}

// Leaves the decoder at `frame`, or short of it if the audio ends.
static atc_status move_to(atc_audiofile *file, int64_t frame, bool hurry) {
    if (file->info.exact_seeks && (file->position == frame || seek(file, frame))) {
        return ATC_OK;
    }
    if (file->info.exact_seeks || frame < file->position || (file->approximate && !hurry)) {
        ATC_TRY(restart(file));
    }
    const int32_t rate = file->info.sample_rate;
    // libsndfile's Vorbis seeks can land on the wrong frame, and late is better than off the beat.
    const bool may_jump = hurry && !file->info.exact_seeks &&
                          (file->stated.format & SF_FORMAT_SUBMASK) != SF_FORMAT_VORBIS;
    if (may_jump && frame - file->position > (int64_t)HURRY_SECONDS * rate) {
        // Landing early gives the decoder time to settle.
        file->approximate = true;
        if (!seek(file, frame - rate / 4)) {
            ATC_TRY(restart(file));
        }
    }
    decode_up_to(file, frame);
    return ATC_OK;
}

atc_status atc_audiofile_read(atc_audiofile *file, int64_t first, int64_t frames, bool hurry,
                              float *out) {
    const int64_t start = atc_max64(first, 0);
    const int64_t count = atc_min64(first + frames, file->info.frames) - start;
    if (count < frames) {
        memset(out, 0, (size_t)frames * 2 * sizeof *out);
    }
    if (count <= 0) {
        return ATC_OK;
    }
    float *samples = out + 2 * (start - first);
    ATC_TRY(move_to(file, start, hurry));
    const bool whole = file->position == start && decode(file, samples, count) == count;
    ATC_TRY(file->input.status);
    if (!whole) {
        return ATC_INVALID_DATA;
    }
    atc_clean_samples(samples, count * file->info.channels);
    if (file->info.channels == 1) {
        for (int64_t i = count - 1; i >= 0; i--) {
            samples[2 * i] = samples[2 * i + 1] = samples[i];
        }
    }
    return ATC_OK;
}

atc_audiofile_voicing atc_audiofile_get_voicing(const atc_audiofile *file) {
    SF_INSTRUMENT stated = {0};
    atc_audiofile_voicing voicing = {.root_key = 60};
    if (sf_command(file->decoder, SFC_GET_INSTRUMENT, &stated, sizeof stated) != SF_TRUE) {
        return voicing;
    }
    voicing.root_key = (uint8_t)stated.basenote % 128;
    if (stated.loop_count > 0 && stated.loops[0].mode != SF_LOOP_NONE) {
        voicing.loop_start = stated.loops[0].start;
        voicing.loop_end = stated.loops[0].end;
        voicing.backward = stated.loops[0].mode == SF_LOOP_BACKWARD;
        voicing.alternating = stated.loops[0].mode == SF_LOOP_ALTERNATING;
    }
    return voicing;
}

atc_status atc_audiofile_load(const atc_host *host, const char *path, atc_audiofile_info *info,
                              float **samples, char why[static 256]) {
    *samples = NULL;
    atc_audiofile *file = NULL;
    ATC_TRY(atc_audiofile_probe(host, path, info, why));
    ATC_TRY(atc_audiofile_open(host, path, info, &file));
    const bool addressable = (uint64_t)info->frames < SIZE_MAX;
    float *all = addressable ? atc_allocate_raw(host, (size_t)info->frames, 2 * sizeof *all) : NULL;
    const atc_status status =
        all == NULL ? ATC_OUT_OF_MEMORY : atc_audiofile_read(file, 0, info->frames, false, all);
    atc_audiofile_close(file);
    if (status == ATC_OK) {
        *samples = all;
    } else {
        atc_release(host, all);
    }
    return status;
}
