#include "vorbis/setup.h"

enum {
    HINTS_OFFSET = 16, // of the three bit rates, which decoding ignores
    HINTS_END = 28,
    SIGNATURE_BYTES = 7,
    MAX_SETUP_BYTES = 4 << 20, // libvorbis's settings need a few hundred kilobytes
    MAX_LIST_BYTES = 256 << 20,
};

typedef struct parts {
    atc_vorbis_floor *floors;
    atc_vorbis_residue *residues;
    atc_vorbis_mapping *mappings;
    uint32_t floor_count, residue_count, mapping_count;
} parts;

atc_status atc_vorbis_identify(const uint8_t packet[static ATC_VORBIS_IDENTIFICATION_BYTES],
                               atc_vorbis_format *format) {
    const uint32_t rate = atc_vorbis_load32(packet + 12);
    const uint32_t short_power = packet[28] & 15U;
    const uint32_t long_power = packet[28] >> 4U;
    if (memcmp(packet, "\1vorbis", SIGNATURE_BYTES) != 0 || atc_vorbis_load32(packet + 7) != 0 ||
        packet[11] == 0 || rate == 0 || rate > INT32_MAX || short_power < 6 ||
        long_power < short_power || long_power > 13 || (packet[29] & 1U) == 0) {
        return ATC_INVALID_DATA;
    }
    *format = (atc_vorbis_format){
        packet[11], (int32_t)rate, {1 << (short_power - 1), 1 << (long_power - 1)}};
    return ATC_OK;
}

// Reads how many items follow, and makes room for them. The count is 0 on failure.
static void *read_list(atc_vorbis_parser *parser, size_t item_size, uint32_t *count) {
    const uint32_t wanted = atc_vorbis_field(parser, 6) + 1;
    void *items = atc_vorbis_allocate(parser, parser->tables, wanted, item_size);
    *count = items == NULL ? 0 : wanted;
    return items;
}

static void read_floor(atc_vorbis_parser *parser, atc_vorbis_floor *floor) {
    floor->type = atc_vorbis_field_below(parser, 16, 2);
    if (floor->type == 0) {
        atc_vorbis_read_floor0(parser, &floor->filter);
    } else {
        atc_vorbis_read_floor1(parser, &floor->lines);
    }
}

static void read_couplings(atc_vorbis_parser *parser, atc_vorbis_mapping *mapping) {
    mapping->coupling_count = (int32_t)atc_vorbis_field(parser, 8) + 1;
    atc_vorbis_require(parser, parser->channels == 2, ATC_INVALID_DATA);
    for (int32_t i = 0; i < mapping->coupling_count; i++) {
        mapping->magnitudes[i] = (uint8_t)atc_vorbis_field(parser, 1);
        const uint32_t angle = atc_vorbis_field(parser, 1);
        atc_vorbis_require(parser, angle != mapping->magnitudes[i], ATC_INVALID_DATA);
    }
}

static void read_mapping(atc_vorbis_parser *parser, const parts *from,
                         atc_vorbis_mapping *mapping) {
    atc_vorbis_field_below(parser, 16, 1); // its type
    const uint32_t submap_count = atc_vorbis_field(parser, 1) ? atc_vorbis_field(parser, 4) + 1 : 1;
    if (atc_vorbis_field(parser, 1)) {
        read_couplings(parser, mapping);
    }
    atc_vorbis_field_below(parser, 2, 1); // reserved
    uint32_t submaps[2] = {0, 0};
    for (int32_t i = 0; i < parser->channels && submap_count > 1; i++) {
        submaps[i] = atc_vorbis_field_below(parser, 4, submap_count);
    }
    mapping->together = parser->channels == 2 && submaps[0] == submaps[1];
    mapping->first_channel = parser->channels == 2 && submaps[1] < submaps[0];
    for (uint32_t submap = 0; submap < submap_count; submap++) {
        atc_vorbis_field(parser, 8); // unused
        const uint32_t floor = atc_vorbis_field_below(parser, 8, from->floor_count);
        const uint32_t residue = atc_vorbis_field_below(parser, 8, from->residue_count);
        for (int32_t i = 0; i < 2; i++) {
            if (submaps[i] == submap) {
                mapping->floors[i] = &from->floors[floor];
                mapping->residues[i] = &from->residues[residue];
            }
        }
    }
}

static void read_setup(atc_vorbis_parser *parser, atc_vorbis_setup *setup) {
    atc_vorbis_read_books(parser);
    for (uint32_t left = atc_vorbis_field(parser, 6) + 1; left > 0; left--) {
        atc_vorbis_field_below(parser, 16, 1); // placeholders for time-domain transforms
    }
    parts read = {0};
    read.floors = read_list(parser, sizeof *read.floors, &read.floor_count);
    for (uint32_t i = 0; i < read.floor_count; i++) {
        read_floor(parser, &read.floors[i]);
    }
    read.residues = read_list(parser, sizeof *read.residues, &read.residue_count);
    for (uint32_t i = 0; i < read.residue_count; i++) {
        atc_vorbis_read_residue(parser, &read.residues[i]);
    }
    read.mappings = read_list(parser, sizeof *read.mappings, &read.mapping_count);
    for (uint32_t i = 0; i < read.mapping_count; i++) {
        read_mapping(parser, &read, &read.mappings[i]);
    }
    atc_vorbis_mode *modes = read_list(parser, sizeof *modes, &setup->mode_count);
    for (uint32_t i = 0; i < setup->mode_count; i++) {
        modes[i].is_long = atc_vorbis_field(parser, 1);
        atc_vorbis_field_below(parser, 32, 1); // the types of window and transform
        modes[i].mapping = &read.mappings[atc_vorbis_field_below(parser, 8, read.mapping_count)];
    }
    setup->modes = modes;
    setup->mode_bits = atc_vorbis_width(setup->mode_count - 1);
    atc_vorbis_require(parser, atc_vorbis_field(parser, 1) == 1, ATC_INVALID_DATA);
}

// Set-ups that differ usually still have the same block sizes.
static const atc_vorbis_transform *share_transform(atc_vorbis_parser *parser,
                                                   const atc_vorbis_setup *setup, int32_t bins) {
    for (; setup != NULL; setup = setup->older) {
        for (int32_t i = 0; i < 2; i++) {
            if (setup->transforms[i] != NULL && setup->transforms[i]->bins == bins) {
                return setup->transforms[i];
            }
        }
    }
    return atc_vorbis_make_transform(parser, bins);
}

static atc_status build(atc_arena *arena, const atc_vorbis_setup **newest, atc_vorbis_format format,
                        const uint8_t *headers, size_t header_bytes) {
    const size_t older_bytes = *newest == NULL ? 0 : (*newest)->bytes_with_older;
    const size_t arena_bytes = arena->bytes;
    atc_vorbis_parser parser = {
        .header = headers,
        .bit_count = 8 * header_bytes,
        .position = (size_t)8 * (ATC_VORBIS_IDENTIFICATION_BYTES + SIGNATURE_BYTES),
        .tables = arena,
        .temporary = {.host = arena->host},
        .budget = older_bytes < MAX_LIST_BYTES ? MAX_SETUP_BYTES : 0,
        .channels = format.channels,
        .bins = {format.bins[0], format.bins[1]},
    };
    atc_vorbis_setup *setup = atc_vorbis_allocate(&parser, arena, 1, sizeof *setup);
    if (setup == NULL) {
        return parser.status;
    }
    setup->format = format;
    setup->older = *newest;
    read_setup(&parser, setup);
    atc_arena_free(&parser.temporary);
    for (int32_t i = 0; i < 2; i++) {
        setup->transforms[i] = share_transform(&parser, setup, format.bins[i]);
    }
    uint8_t *copy = atc_vorbis_allocate(&parser, arena, header_bytes, 1);
    if (copy == NULL) {
        return parser.status;
    }
    memcpy(copy, headers, header_bytes);
    memset(copy + HINTS_OFFSET, 0, HINTS_END - HINTS_OFFSET);
    setup->headers = copy;
    setup->header_bytes = header_bytes;
    setup->bytes_with_older = older_bytes + arena->bytes - arena_bytes;
    atc_vorbis_fill_gains(&setup->gains);
    *newest = setup;
    return ATC_OK;
}

bool atc_vorbis_setup_matches(const atc_vorbis_setup *setup, const uint8_t *headers,
                              size_t header_bytes) {
    return setup->header_bytes == header_bytes &&
           memcmp(setup->headers, headers, HINTS_OFFSET) == 0 &&
           memcmp(setup->headers + HINTS_END, headers + HINTS_END, header_bytes - HINTS_END) == 0;
}

atc_status atc_vorbis_setup_share(atc_arena *arena, const atc_vorbis_setup **newest,
                                  const uint8_t *headers, size_t header_bytes,
                                  const atc_vorbis_setup **setup) {
    if (header_bytes < ATC_VORBIS_IDENTIFICATION_BYTES + SIGNATURE_BYTES ||
        memcmp(headers + ATC_VORBIS_IDENTIFICATION_BYTES, "\5vorbis", SIGNATURE_BYTES) != 0) {
        return ATC_INVALID_DATA;
    }
    atc_vorbis_format format;
    ATC_TRY(atc_vorbis_identify(headers, &format));
    if (format.channels > 2 || header_bytes > ATC_VORBIS_MAX_HEADER_BYTES) {
        return ATC_UNSUPPORTED;
    }
    for (const atc_vorbis_setup *old = *newest; old != NULL; old = old->older) {
        if (atc_vorbis_setup_matches(old, headers, header_bytes)) {
            *setup = old;
            return ATC_OK;
        }
    }
    ATC_TRY(build(arena, newest, format, headers, header_bytes));
    *setup = *newest;
    return ATC_OK;
}
