#include "vorbis/oracle.h"

#include "base/host.h"
#include "base/random.h"
#include "vorbis/page.h"

#include <math.h>
#include <stdlib.h>
#include <vorbis/vorbisenc.h>
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

void ogg_bytes_append(ogg_bytes *file, const void *bytes, size_t size) {
    uint8_t *data = realloc(file->data, file->size + size + 1);
    if (data == NULL) {
        abort();
    }
    memcpy(data + file->size, bytes, size);
    *file = (ogg_bytes){data, file->size + size};
}

void ogg_bytes_append_pages(ogg_bytes *file, ogg_stream_state *stream, bool flush) {
    for (ogg_page page; (flush ? ogg_stream_flush : ogg_stream_pageout)(stream, &page) != 0;) {
        ogg_bytes_append(file, page.header, (size_t)page.header_len);
        ogg_bytes_append(file, page.body, (size_t)page.body_len);
    }
}

static float test_sound(int32_t frame, int32_t channel, uint64_t *random) {
    const int32_t phase = frame % 30000;
    if (phase >= 23000 || (channel == 1 && phase >= 17000)) {
        return 0.0F;
    }
    const double noise = atc_random_unit(random) - 0.5;
    const double burst = frame % 7001 < 200 ? 0.8 : 0.02;
    const double tone = sin(frame * (0.03 + 0.011 * channel)) + sin(frame * 0.41) / 3;
    return (float)(0.3 * tone + burst * noise);
}

static void write_headers(vorbis_dsp_state *encoder, int32_t comment_bytes,
                          ogg_stream_state *stream, ogg_bytes *file) {
    vorbis_comment comment;
    vorbis_comment_init(&comment);
    char *picture = calloc((size_t)comment_bytes + 1, 1);
    assert_non_null(picture);
    memset(picture, 'A', (size_t)comment_bytes);
    vorbis_comment_add_tag(&comment, "METADATA_BLOCK_PICTURE", picture);
    free(picture);
    ogg_packet headers[3];
    vorbis_analysis_headerout(encoder, &comment, &headers[0], &headers[1], &headers[2]);
    for (int32_t i = 0; i < 3; i++) {
        ogg_stream_packetin(stream, &headers[i]);
    }
    ogg_bytes_append_pages(file, stream, true);
    vorbis_comment_clear(&comment);
}

static void write_audio(vorbis_dsp_state *encoder, const vorbis_recipe *recipe,
                        ogg_stream_state *stream, ogg_bytes *file) {
    vorbis_block block;
    vorbis_block_init(encoder, &block);
    uint64_t random = (uint64_t)recipe->serial;
    int32_t packets = 0;
    for (int32_t done = 0, count = 1; count > 0; done += count) {
        count = atc_min32(4096, recipe->frames - done);
        float **channels = vorbis_analysis_buffer(encoder, count);
        for (int32_t i = 0; i < count * recipe->channels; i++) {
            channels[i / count][i % count] =
                (float)(1 + recipe->boost) * test_sound(done + i % count, i / count, &random);
        }
        vorbis_analysis_wrote(encoder, count);
        while (vorbis_analysis_blockout(encoder, &block) == 1) {
            vorbis_analysis(&block, NULL);
            vorbis_bitrate_addblock(&block);
            for (ogg_packet packet; vorbis_bitrate_flushpacket(encoder, &packet) == 1;) {
                packet.granulepos += recipe->granule_shift;
                ogg_stream_packetin(stream, &packet);
                packets++;
                ogg_bytes_append_pages(
                    file, stream, recipe->page_packets > 0 && packets % recipe->page_packets == 0);
            }
        }
    }
    vorbis_block_clear(&block);
}

ogg_bytes vorbis_encode_recipe(vorbis_recipe recipe) {
    recipe.channels = recipe.channels == 0 ? 2 : recipe.channels;
    const long rate = recipe.rate == 0 ? 44100 : recipe.rate;
    const long bits = recipe.bit_rate;
    vorbis_info info;
    vorbis_info_init(&info);
    assert_int_equal(
        bits > 0 ? vorbis_encode_init(&info, recipe.channels, rate, bits, bits, bits)
                 : vorbis_encode_init_vbr(&info, recipe.channels, rate, (float)recipe.quality / 10),
        0);
    vorbis_dsp_state encoder;
    vorbis_analysis_init(&encoder, &info);
    ogg_stream_state stream;
    ogg_stream_init(&stream, recipe.serial);
    ogg_bytes file = {0};
    write_headers(&encoder, recipe.comment_bytes, &stream, &file);
    write_audio(&encoder, &recipe, &stream, &file);
    ogg_stream_clear(&stream);
    vorbis_dsp_clear(&encoder);
    vorbis_info_clear(&info);
    return file;
}

static atc_host plain_host(void) {
    atc_host host;
    assert_ok(atc_host_resolve(NULL, &host));
    return host;
}

atc_ogg_audio vorbis_decode_ours(ogg_bytes file, atc_cpu cpu) {
    const atc_host host = plain_host();
    atc_ogg_decoder decoder = {.arena = {.host = &host}, .cpu = cpu};
    atc_ogg_audio audio;
    assert_ok(atc_ogg_decode(&decoder, file.data, file.size, INT32_MAX, &audio));
    atc_arena_free(&decoder.arena);
    return audio;
}

void vorbis_free_audio(atc_ogg_audio audio) {
    const atc_host host = plain_host();
    atc_release(&host, audio.samples);
}

const atc_source *vorbis_open_source(atc_music *music, const char *name, ogg_bytes file) {
    atc_reporter reporter = {.host = &music->host};
    const atc_source *source = NULL;
    char why[256];
    const char *path = write_bytes(name, file.data, file.size);
    assert_ok(atc_ogg_source_open(music, &reporter, path, 0, &source, why));
    return source;
}

uint8_t *vorbis_read_page(const atc_source *source, int32_t page) {
    uint8_t *data = malloc((size_t)atc_max32(atc_vorbis_pages(source)[page].bytes, 1));
    void *reader = NULL;
    assert_ok(source->ops->open_reader(source, &reader));
    assert_ok(source->ops->read_page(source, reader, page, false, data));
    source->ops->close_reader(source, reader);
    return data;
}

double vorbis_expect_agreement(ogg_bytes file, const char *name) {
    const atc_ogg_audio ours = vorbis_decode_ours(file, ATC_CPU_BEST);
    OggVorbis_File theirs;
    assert_int_equal(ov_fopen(write_bytes("oracle.ogg", file.data, file.size), &theirs), 0);
    assert_int_equal(ours.frames, ov_pcm_total(&theirs, -1));
    assert_int_equal(ours.channels, ov_info(&theirs, 0)->channels);
    assert_int_equal(ours.rate, ov_info(&theirs, 0)->rate);
    double peak = 0.0;
    int64_t done = 0;
    float **channels = NULL;
    for (long count = 0; (count = ov_read_float(&theirs, &channels, 4096, NULL)) != 0;) {
        count = count == OV_HOLE ? 0 : count; // which it reports between chained streams
        assert_in_range(count, 0, ours.frames - done);
        for (int32_t side = 0; side < ours.channels; side++) {
            for (long i = 0; i < count; i++) {
                const float sample = ours.samples[(done + i) * ours.channels + side];
                if (!(fabsf(sample - channels[side][i]) <= 1e-5F)) {
                    fail_msg("%s, frame %ld: %g, not %g", name, (long)(done + i), sample,
                             channels[side][i]);
                }
                peak = sample > peak ? sample : peak;
            }
        }
        done += count;
    }
    assert_int_equal(done, ours.frames);
    ov_clear(&theirs);
    vorbis_free_audio(ours);
    return peak;
}

void vorbis_expect_equal_paths(ogg_bytes file) {
    const atc_ogg_audio scalar = vorbis_decode_ours(file, ATC_CPU_SCALAR);
    const size_t bytes = (size_t)(scalar.frames * scalar.channels) * sizeof(float);
    for (atc_cpu cpu = ATC_CPU_SSE2; cpu <= ATC_CPU_NEON; cpu++) {
        if (atc_cpu_supported(cpu)) {
            const atc_ogg_audio vector = vorbis_decode_ours(file, cpu);
            assert_int_equal(vector.frames, scalar.frames);
            assert_true(memcmp(vector.samples, scalar.samples, bytes) == 0);
            vorbis_free_audio(vector);
        }
    }
    vorbis_free_audio(scalar);
}
