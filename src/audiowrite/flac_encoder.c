#include "audiofile/sndfile_lock.h"
#include "audiowrite/encoder.h"

#include <sndfile.h>
#include <stdio.h>

typedef struct flac_encoder {
    atc_encoder base;
    SNDFILE *file;
    int64_t position;
} flac_encoder;

static sf_count_t virtual_size(void *context) {
    return (sf_count_t)((const flac_encoder *)context)->base.sink->size;
}

static sf_count_t virtual_tell(void *context) {
    return ((const flac_encoder *)context)->position;
}

static sf_count_t virtual_seek(sf_count_t offset, int whence, void *context) {
    flac_encoder *flac = context;
    if (whence != SEEK_SET) {
        offset += whence == SEEK_CUR ? flac->position : virtual_size(flac);
    }
    flac->position = offset;
    return offset;
}

// The encoder goes back only to fill in its header.
static sf_count_t virtual_write(const void *bytes, sf_count_t size, void *context) {
    flac_encoder *flac = context;
    if (flac->position + size <= virtual_size(flac)) {
        atc_sink_patch(flac->base.sink, (uint64_t)flac->position, bytes, (size_t)size);
    } else {
        atc_sink_append(flac->base.sink, bytes, (size_t)size);
    }
    flac->position += size;
    return size;
}

static void start(atc_encoder *encoder) {
    flac_encoder *flac = (flac_encoder *)encoder;
    SF_VIRTUAL_IO calls = {.get_filelen = virtual_size,
                           .seek = virtual_seek,
                           .write = virtual_write,
                           .tell = virtual_tell};
    const int width =
        encoder->format.samples == ATC_SAMPLES_S16 ? SF_FORMAT_PCM_16 : SF_FORMAT_PCM_24;
    SF_INFO info = {.samplerate = encoder->format.sample_rate,
                    .channels = encoder->channels,
                    .format = SF_FORMAT_FLAC | width};
    atc_sndfile_lock();
    flac->file = sf_open_virtual(&calls, SFM_WRITE, &info, flac);
    atc_sndfile_unlock();
    if (flac->file != NULL) {
        // Otherwise a file with no frames would have no header either.
        (void)sf_command(flac->file, SFC_UPDATE_HEADER_NOW, NULL, 0);
    }
    if (flac->file == NULL || encoder->sink->size == 0) {
        (void)atc_sink_fail(encoder->sink, ATC_UNSUPPORTED);
    }
}

static void encode(atc_encoder *encoder, const atc_encoder_block *block, int32_t frames) {
    if (sf_writef_int(((flac_encoder *)encoder)->file, block->integers, frames) != frames) {
        (void)atc_sink_fail(encoder->sink, ATC_IO_ERROR);
    }
}

static void finish(atc_encoder *encoder) {
    flac_encoder *flac = (flac_encoder *)encoder;
    if (flac->file != NULL && sf_close(flac->file) != 0) {
        (void)atc_sink_fail(encoder->sink, ATC_IO_ERROR);
    }
    flac->file = NULL;
}

const atc_encoder_ops atc_flac_encoder = {sizeof(flac_encoder), start, encode, finish, finish};
