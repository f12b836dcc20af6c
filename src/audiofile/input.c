#include "audiofile/input.h"

#include "audiofile/sndfile_lock.h"
#include "base/util.h"

#include <stdio.h>

static void fill_buffer(atc_audio_input *input, int64_t offset) {
    const int64_t size = atc_min64(sizeof input->buffer, (int64_t)input->file.size - offset);
    // A slow disk must not hold up other threads' files.
    if (input->opening) {
        atc_sndfile_unlock();
    }
    input->status = atc_file_read(&input->file, (uint64_t)offset, input->buffer, (size_t)size);
    if (input->opening) {
        atc_sndfile_lock();
    }
    input->buffer_start = offset;
    input->buffer_end = offset + size;
}

int64_t atc_audio_input_read(atc_audio_input *input, int64_t offset, void *out, int64_t size) {
    const int64_t wanted = atc_min64(size, (int64_t)input->file.size - offset);
    int64_t done = 0;
    while (done < wanted && input->status == ATC_OK) {
        const int64_t at = offset + done;
        if (at < input->buffer_start || at >= input->buffer_end) {
            fill_buffer(input, at);
            continue;
        }
        const int64_t count = atc_min64(wanted - done, input->buffer_end - at);
        memcpy((char *)out + done, input->buffer + (at - input->buffer_start), (size_t)count);
        done += count;
    }
    return done;
}

static sf_count_t virtual_size(void *context) {
    const atc_audio_input *input = context;
    return (int64_t)input->file.size - input->start;
}

static sf_count_t virtual_tell(void *context) {
    return ((const atc_audio_input *)context)->position;
}

static sf_count_t virtual_seek(sf_count_t offset, int whence, void *context) {
    atc_audio_input *input = context;
    int64_t origin = whence == SEEK_CUR ? input->position : 0;
    if (whence == SEEK_END) {
        origin = virtual_size(input) * (input->overstate_size && offset == 0 ? 64 : 1);
    }
    if (offset < -origin || offset > ATC_NEVER - input->start - origin) {
        return -1;
    }
    input->position = origin + offset;
    return input->position;
}

static sf_count_t virtual_read(void *out, sf_count_t size, void *context) {
    atc_audio_input *input = context;
    const int64_t offset = input->start + input->position;
    const int64_t done = atc_audio_input_read(input, offset, out, size);
    for (size_t i = 0; i < input->patch_count; i++) {
        const int64_t at = input->patches[i].offset - offset;
        if (at >= 0 && at < done) {
            ((unsigned char *)out)[at] = input->patches[i].value;
        }
    }
    input->position += done;
    return done;
}

atc_status atc_audio_input_decode(atc_audio_input *input, SNDFILE **decoder, SF_INFO *info,
                                  char why[static 256]) {
    SF_VIRTUAL_IO calls = {.get_filelen = virtual_size,
                           .seek = virtual_seek,
                           .read = virtual_read,
                           .tell = virtual_tell};
    *info = (SF_INFO){0};
    input->position = 0;

    atc_sndfile_lock();
    input->opening = true;
    *decoder = sf_open_virtual(&calls, SFM_READ, info, input);
    input->opening = false;
    const int error = *decoder == NULL ? sf_error(NULL) : SF_ERR_NO_ERROR;
    atc_sndfile_unlock();

    if (input->status != ATC_OK || *decoder != NULL) {
        return input->status;
    }
    (void)snprintf(why, 256, "%s",
                   error == SF_ERR_UNRECOGNISED_FORMAT
                       ? "it is not a WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 file"
                       : "it is damaged, or its encoding is not supported");
    return ATC_INVALID_DATA;
}
