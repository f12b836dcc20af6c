#include "audiowrite/encoder.h"

#include <vorbis/vorbisenc.h>

// Usually random. A fixed one makes the bytes reproducible.
#define STREAM_SERIAL 0x61746361

typedef struct vorbis_encoder {
    atc_encoder base;
    vorbis_info info;
    vorbis_dsp_state analysis;
    vorbis_block block;
    ogg_stream_state stream;
} vorbis_encoder;

static void write_pages(vorbis_encoder *vorbis, int (*next_page)(ogg_stream_state *, ogg_page *)) {
    ogg_page page;
    while (next_page(&vorbis->stream, &page) != 0) {
        atc_sink_append(vorbis->base.sink, page.header, (size_t)page.header_len);
        atc_sink_append(vorbis->base.sink, page.body, (size_t)page.body_len);
    }
}

static bool write_headers(vorbis_encoder *vorbis) {
    vorbis_comment comment;
    vorbis_comment_init(&comment);
    ogg_packet headers[3];
    bool written = vorbis_analysis_headerout(&vorbis->analysis, &comment, &headers[0], &headers[1],
                                             &headers[2]) == 0;
    for (size_t i = 0; written && i < ATC_COUNT(headers); i++) {
        written = ogg_stream_packetin(&vorbis->stream, &headers[i]) == 0;
    }
    vorbis_comment_clear(&comment);
    // Audio must start on a page of its own.
    write_pages(vorbis, ogg_stream_flush);
    return written;
}

static void start(atc_encoder *encoder) {
    vorbis_encoder *vorbis = (vorbis_encoder *)encoder;
    vorbis_info_init(&vorbis->info);
    if (vorbis_encode_init_vbr(&vorbis->info, encoder->channels, encoder->format.sample_rate,
                               encoder->format.quality / 10) != 0 ||
        vorbis_analysis_init(&vorbis->analysis, &vorbis->info) != 0 ||
        vorbis_block_init(&vorbis->analysis, &vorbis->block) != 0 ||
        ogg_stream_init(&vorbis->stream, STREAM_SERIAL) != 0 || !write_headers(vorbis)) {
        (void)atc_sink_fail(encoder->sink, ATC_UNSUPPORTED);
    }
}

// No frames means the end.
static void submit(vorbis_encoder *vorbis, int32_t frames) {
    bool encoded = vorbis_analysis_wrote(&vorbis->analysis, frames) == 0;
    while (encoded && vorbis_analysis_blockout(&vorbis->analysis, &vorbis->block) == 1) {
        ogg_packet packet;
        encoded = vorbis_analysis(&vorbis->block, &packet) == 0 &&
                  ogg_stream_packetin(&vorbis->stream, &packet) == 0;
        write_pages(vorbis, ogg_stream_pageout);
    }
    if (!encoded) {
        (void)atc_sink_fail(vorbis->base.sink, ATC_IO_ERROR);
    }
}

static void encode(atc_encoder *encoder, const atc_encoder_block *block, int32_t frames) {
    vorbis_encoder *vorbis = (vorbis_encoder *)encoder;
    float **planes = vorbis_analysis_buffer(&vorbis->analysis, frames);
    for (int32_t channel = 0; channel < encoder->channels; channel++) {
        for (int32_t i = 0; i < frames; i++) {
            planes[channel][i] = block->floats[i * encoder->channels + channel];
        }
    }
    submit(vorbis, frames);
}

static void finish(atc_encoder *encoder) {
    submit((vorbis_encoder *)encoder, 0);
}

static void clear(atc_encoder *encoder) {
    vorbis_encoder *vorbis = (vorbis_encoder *)encoder;
    (void)ogg_stream_clear(&vorbis->stream);
    (void)vorbis_block_clear(&vorbis->block);
    vorbis_dsp_clear(&vorbis->analysis);
    vorbis_info_clear(&vorbis->info);
}

const atc_encoder_ops atc_vorbis_encoder = {sizeof(vorbis_encoder), start, encode, finish, clear};
