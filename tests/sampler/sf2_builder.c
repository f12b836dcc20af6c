#include "sampler/sf2_builder.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    INSTRUMENT_BYTES = 22,
    SAMPLE_BYTES = 46
};

static void put(ogg_bytes *to, int64_t value, uint32_t bytes) {
    for (uint32_t i = 0; i < bytes; i++) {
        ogg_bytes_append(to, &(uint8_t){(uint8_t)((uint64_t)value >> (8 * i))}, 1);
    }
}

static void put_name(ogg_bytes *to, const char *name) {
    char field[21] = {0};
    (void)snprintf(field, sizeof field, "%.20s", name);
    ogg_bytes_append(to, field, 20);
}

static void put_header(sf2_builder *builder, int64_t start, int64_t end, int64_t loop_start,
                       int64_t loop_end, int32_t type) {
    char name[32];
    (void)snprintf(name, sizeof name, "sample %zu", builder->samples.size / SAMPLE_BYTES);
    put_name(&builder->samples, name);
    const int64_t fields[] = {start, end, loop_start, loop_end, 48000, 60};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        put(&builder->samples, fields[i], 4);
    }
    put(&builder->samples, type, 2);
}

void sf2_add_sample(sf2_builder *builder, const float *mono, int32_t frames, int32_t loop_start,
                    int32_t loop_end) {
    const int64_t start = (int64_t)builder->audio.size / 2;
    uint8_t *bytes = calloc(3, (size_t)frames + 1);
    assert_non_null(bytes);
    for (int32_t i = 0; i < frames; i++) {
        const uint32_t value = (uint32_t)lrint(mono[i] * 0x1p23);
        bytes[2 * i] = (uint8_t)(value >> 8U);
        bytes[2 * i + 1] = (uint8_t)(value >> 16U);
        bytes[2 * frames + i] = (uint8_t)value;
    }
    ogg_bytes_append(&builder->audio, bytes, 2 * (size_t)frames);
    ogg_bytes_append(&builder->low_bytes, bytes + 2 * frames, (size_t)frames);
    free(bytes);
    put_header(builder, start, start + frames, start + loop_start, start + loop_end, 1);
}

void sf2_add_vorbis(sf2_builder *builder, ogg_bytes file, int32_t loop_start, int32_t loop_end) {
    const int64_t start = (int64_t)builder->audio.size;
    ogg_bytes_append(&builder->audio, file.data, file.size);
    put_header(builder, start, (int64_t)builder->audio.size, loop_start, loop_end, 0x11);
}

void sf2_add_instrument(sf2_builder *builder, const char *name) {
    builder->in_preset = false;
    put_name(&builder->instruments.headers, name);
    put(&builder->instruments.headers, (int64_t)builder->instruments.bags.size / 4, 2);
}

void sf2_add_preset(sf2_builder *builder, const char *name, int32_t bank_number, int32_t program) {
    ogg_bytes *headers = &builder->presets.headers;
    builder->in_preset = true;
    put_name(headers, name);
    put(headers, program, 2);
    put(headers, bank_number, 2);
    put(headers, (int64_t)builder->presets.bags.size / 4, 2);
    put(headers, 0, 8);
    put(headers, 0, 4);
}

static sf2_level *level_of(sf2_builder *builder) {
    return builder->in_preset ? &builder->presets : &builder->instruments;
}

void sf2_add_zone_of(sf2_builder *builder, const int32_t *pairs, size_t count) {
    sf2_level *level = level_of(builder);
    put(&level->bags, (int64_t)level->generators.size / 4, 2);
    put(&level->bags, (int64_t)level->modulators.size / 10, 2);
    for (size_t i = 0; i < 2 * count; i++) {
        put(&level->generators, pairs[i], 2);
    }
}

void sf2_add_modulator(sf2_builder *builder, int32_t source, int32_t destination, int32_t amount,
                       int32_t amount_source, int32_t transform) {
    const int32_t fields[] = {source, destination, amount, amount_source, transform};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        put(&level_of(builder)->modulators, fields[i], 2);
    }
}

// Frees `body`.
static void put_chunk(const sf2_builder *builder, ogg_bytes *to, const char *id, ogg_bytes body) {
    ogg_bytes_append(to, id, 4);
    put(to, (int64_t)body.size, 4);
    if (body.size > 0) {
        ogg_bytes_append(to, body.data, body.size);
    }
    put(to, 0, builder->unpadded ? 0 : body.size % 2);
    free(body.data);
}

static ogg_bytes bytes_of(const char *bytes, size_t size) {
    ogg_bytes made = {0};
    ogg_bytes_append(&made, bytes, size);
    return made;
}

static void end_level(sf2_builder *builder) {
    sf2_add_zone(builder, 0, 0);
    sf2_add_modulator(builder, 0, 0, 0, 0, 0);
}

static ogg_bytes finish_tables(sf2_builder *builder) {
    const int32_t programs = builder->presets.headers.size > 0
                                 ? 0
                                 : (int32_t)(builder->instruments.headers.size / INSTRUMENT_BYTES);
    for (int32_t i = 0; i < programs; i++) {
        sf2_add_preset(builder, "preset", 0, i);
        sf2_add_zone(builder, GEN_INSTRUMENT, i);
    }
    sf2_add_instrument(builder, "EOI");
    end_level(builder);
    sf2_add_preset(builder, "EOP", 0, 0);
    end_level(builder);
    put_header(builder, 0, 0, 0, 0, 0);
    ogg_bytes list = bytes_of("pdta", 4);
    put_chunk(builder, &list, "phdr", builder->presets.headers);
    put_chunk(builder, &list, "pbag", builder->presets.bags);
    put_chunk(builder, &list, "pmod", builder->presets.modulators);
    put_chunk(builder, &list, "pgen", builder->presets.generators);
    put_chunk(builder, &list, "inst", builder->instruments.headers);
    put_chunk(builder, &list, "ibag", builder->instruments.bags);
    put_chunk(builder, &list, "imod", builder->instruments.modulators);
    put_chunk(builder, &list, "igen", builder->instruments.generators);
    put_chunk(builder, &list, "shdr", builder->samples);
    return list;
}

ogg_bytes sf2_finish(sf2_builder *builder) {
    ogg_bytes info = bytes_of("INFO", 4);
    put_chunk(builder, &info, "ifil", bytes_of("\2\0\4\0", 4));
    put_chunk(builder, &info, "INAM", bytes_of("Caf\xE9 ", 6));
    ogg_bytes audio = bytes_of("sdta", 4);
    put_chunk(builder, &audio, "smpl", builder->audio);
    if (builder->deep) {
        put_chunk(builder, &audio, "sm24", builder->low_bytes);
    } else {
        free(builder->low_bytes.data);
    }
    ogg_bytes body = bytes_of("sfbk", 4);
    put_chunk(builder, &body, "LIST", info);
    put_chunk(builder, &body, "LIST", audio);
    put_chunk(builder, &body, "LIST", finish_tables(builder));
    ogg_bytes file = {0};
    put_chunk(builder, &file, "RIFF", body);
    *builder = (sf2_builder){0};
    return file;
}

ogg_bytes sf2_make_varied(bool compressed) {
    sf2_builder bank = {.deep = !compressed, .unpadded = compressed};
    float wave[300];
    for (int32_t i = 0; i < 300; i++) {
        wave[i] = (float)(i * i % 37 - 18) / 40;
    }
    sf2_add_sample(&bank, wave, 300, 40, 290);
    sf2_add_sample(&bank, wave + 9, 20, 5, 8);
    if (compressed) {
        const ogg_bytes vorbis =
            vorbis_encode_recipe((vorbis_recipe){900, .channels = 1, .rate = 8000});
        sf2_add_vorbis(&bank, vorbis, 100, 800);
        free(vorbis.data);
    } else {
        sf2_add_sample(&bank, wave, 300, 0, 300);
    }
    sf2_add_instrument(&bank, "layers");
    sf2_add_zone(&bank, GEN_MODE, 1, GEN_RELEASE, -4000, GEN_REVERB, 300);
    sf2_add_modulator(&bank, 0x502, GEN_ATTENUATION, 480, 0, 0);
    sf2_add_zone(&bank, GEN_PAN, -300, GEN_DELAY, -9000, GEN_CUTOFF, 9000, GEN_SAMPLE, 0);
    sf2_add_zone(&bank, GEN_KEYS, SF2_RANGE(40, 90), GEN_CHORUS, 500, GEN_SAMPLE, 2);
    sf2_add_modulator(&bank, 0x81, GEN_CUTOFF, -6000, 0, 0);
    sf2_add_instrument(&bank, "moving");
    sf2_add_zone(&bank, GEN_MODE, 3, GEN_CUTOFF, 7000, GEN_RESONANCE, 120, GEN_MOD_TO_CUTOFF, 4000,
                 GEN_MOD_TO_PITCH, 300, GEN_MOD_ATTACK, -8000, GEN_MOD_DECAY, -5000,
                 GEN_MOD_SUSTAIN, 600, GEN_LFO_TO_VOLUME, 60, GEN_LFO_TO_CUTOFF, 900,
                 GEN_VIBRATO_TO_PITCH, 40, GEN_VIBRATO_DELAY, -7000, GEN_ATTACK, -9500, GEN_HOLD,
                 -10000, GEN_DECAY, -3000, GEN_SUSTAIN, 200, GEN_SAMPLE, 0);
    sf2_add_instrument(&bank, "linked");
    sf2_add_zone(&bank, GEN_MODE, 1, GEN_LOOP_END, 3, GEN_SAMPLE, 1);
    sf2_add_modulator(&bank, 0x7F, GEN_CENTS, 700, 0, 0);
    sf2_add_modulator(&bank, 0x281, 0x8000, 100, 0x0D, 2);
    sf2_add_instrument(&bank, "kit");
    sf2_add_zone(&bank, GEN_CLASS, 1, GEN_MODE, 1, GEN_DECAY, -2000, GEN_SUSTAIN, 1440, GEN_SAMPLE,
                 2);
    sf2_add_zone(&bank, GEN_VELOCITIES, SF2_RANGE(60, 127), GEN_START, 7, GEN_SAMPLE, 0);
    for (int32_t i = 0; i < 5; i++) {
        sf2_add_preset(&bank, "varied", i < 4 ? 0 : 128, i % 4);
        sf2_add_zone(&bank, GEN_CENTS, 7 * i, GEN_INSTRUMENT, i < 4 ? i : 3);
        sf2_add_modulator(&bank, 0x0A, GEN_PAN, 200, 0, 0);
    }
    return sf2_finish(&bank);
}
