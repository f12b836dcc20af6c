#include "sampler/sf2_file.h"

enum {
    CHUNK_HEADER = 8,
    MAX_CHUNKS = 256, // in one list
    MAX_NAME = 256
};

#define GET_ANOTHER "get the file again, or save it again from a SoundFont editor"

typedef struct chunk {
    char id[5]; // of a list, its type
    atc_sf2_extent data;
} chunk;

static bool is_letter(uint8_t byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

// Takes the next chunk off `rest`. Its id is empty if there is none.
static atc_status take_chunk(const atc_sf2_file *file, atc_sf2_extent *rest, chunk *taken) {
    *taken = (chunk){0};
    uint8_t header[CHUNK_HEADER + 4] = {0};
    if (rest->size < CHUNK_HEADER) {
        return ATC_OK;
    }
    ATC_TRY(atc_file_read(&file->file, rest->offset, header,
                          rest->size < sizeof header ? CHUNK_HEADER : sizeof header));
    uint64_t size = atc_sf2_long(header + 4);
    if (size > rest->size - CHUNK_HEADER) {
        return ATC_INVALID_DATA;
    }
    const size_t skipped = memcmp(header, "LIST", 4) == 0 && size >= 4 ? 4 : 0;
    memcpy(taken->id, header + 2 * skipped, 4);
    taken->data = (atc_sf2_extent){rest->offset + CHUNK_HEADER + skipped, size - skipped};
    size += CHUNK_HEADER;
    // RIFF pads an odd size, but the usual SF3 writer does not.
    if (size % 2 != 0 && size < rest->size) {
        ATC_TRY(atc_file_read(&file->file, rest->offset + size, header, 1));
        size += !is_letter(header[0]);
    }
    *rest = (atc_sf2_extent){rest->offset + size, rest->size - size};
    return ATC_OK;
}

// The first chunk with this id. Its offset is 0 if there is none.
static atc_status find_chunk(const atc_sf2_file *file, atc_sf2_extent list, const char *id,
                             atc_sf2_extent *found) {
    *found = (atc_sf2_extent){0};
    for (int32_t i = 0; i < MAX_CHUNKS && list.size >= CHUNK_HEADER; i++) {
        chunk next;
        ATC_TRY(take_chunk(file, &list, &next));
        if (strcmp(next.id, id) == 0) {
            *found = next.data;
            break;
        }
    }
    return ATC_OK;
}

static atc_status require_chunk(const atc_sf2_file *file, atc_bank *bank, atc_sf2_extent list,
                                const char *id, atc_sf2_extent *found) {
    const atc_status status = find_chunk(file, list, id, found);
    if (status == ATC_INVALID_DATA) {
        return ATC_FAIL(&bank->reporter, status, "truncated-bank", GET_ANOTHER,
                        "the SoundFont is cut short or damaged at its \"%s\" chunk", id);
    }
    if (status == ATC_OK && found->offset == 0) {
        return ATC_FAIL(&bank->reporter, ATC_INVALID_DATA, "bad-bank", GET_ANOTHER,
                        "the SoundFont has no \"%s\" chunk", id);
    }
    return status;
}

// The format says ASCII, and what editors write beyond that is nearly always Latin-1.
const char *atc_sf2_name(atc_bank *bank, const uint8_t *bytes, size_t size) {
    char text[2 * MAX_NAME + 1];
    size_t length = 0;
    for (size_t i = 0; i < size && i < MAX_NAME && bytes[i] != 0; i++) {
        if (bytes[i] >= 0xA0) {
            text[length++] = (char)(0xC0 + bytes[i] / 64);
            text[length++] = (char)(0x80 + bytes[i] % 64);
        } else {
            text[length++] = (char)(bytes[i] >= ' ' && bytes[i] < 0x7F ? bytes[i] : ' ');
        }
    }
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    text[length] = '\0';
    return atc_arena_copy_text(&bank->arena, text);
}

static atc_status read_info(atc_sf2_file *file, atc_bank *bank, atc_sf2_extent body) {
    atc_sf2_extent info;
    atc_sf2_extent part;
    uint8_t bytes[MAX_NAME] = {0};
    ATC_TRY(require_chunk(file, bank, body, "INFO", &info));
    ATC_TRY(require_chunk(file, bank, info, "ifil", &part));
    ATC_TRY(atc_file_read(&file->file, part.offset, bytes, part.size < 4 ? 0 : 4));
    const int32_t version = atc_sf2_word(bytes);
    if (version != 2 && version != 3) {
        return ATC_FAIL(&bank->reporter, ATC_UNSUPPORTED, "bank-version",
                        "convert it to SF2 in a SoundFont editor",
                        "this is a SoundFont of version %d, and only 2 and 3 are read", version);
    }
    const atc_status status = find_chunk(file, info, "INAM", &part);
    if (status != ATC_OK && status != ATC_INVALID_DATA) {
        return status;
    }
    const size_t size = part.size < MAX_NAME ? (size_t)part.size : MAX_NAME;
    ATC_TRY(atc_file_read(&file->file, part.offset, bytes, size));
    bank->name = atc_sf2_name(bank, bytes, size);
    return bank->name == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static atc_status find_audio(atc_sf2_file *file, atc_bank *bank, atc_sf2_extent body) {
    atc_sf2_extent list;
    ATC_TRY(require_chunk(file, bank, body, "sdta", &list));
    ATC_TRY(require_chunk(file, bank, list, "smpl", &file->audio));
    const atc_status status = find_chunk(file, list, "sm24", &file->low_bytes);
    const uint64_t frames = file->audio.size / 2;
    if (file->low_bytes.offset != 0 &&
        (file->low_bytes.size < frames || file->low_bytes.size > frames + 1)) {
        ATC_BANK_WARN(bank, "bad-low-bytes", GET_ANOTHER,
                      "the \"sm24\" chunk does not fit the samples, so they play in 16 bits");
        file->low_bytes.size = 0;
    }
    return status == ATC_INVALID_DATA ? ATC_OK : status;
}

static atc_status read_tables(atc_sf2_file *file, atc_bank *bank, atc_sf2_extent body) {
    const struct {
        const char *id;
        atc_sf2_table *table;
        uint32_t record_size;
    } wanted[] = {
        {"phdr", &file->presets.headers, 38},
        {"pbag", &file->presets.bags, 4},
        {"pmod", &file->presets.modulators, 10},
        {"pgen", &file->presets.generators, 4},
        {"inst", &file->instruments.headers, 22},
        {"ibag", &file->instruments.bags, 4},
        {"imod", &file->instruments.modulators, 10},
        {"igen", &file->instruments.generators, 4},
        {"shdr", &file->samples, 46},
    };
    atc_sf2_extent list;
    ATC_TRY(require_chunk(file, bank, body, "pdta", &list));
    if (list.size > ATC_SF2_MAX_TABLE_BYTES) {
        return ATC_FAIL(&bank->reporter, ATC_LIMIT_EXCEEDED, "bank-too-large", "split the bank",
                        "the SoundFont's tables are larger than %d bytes", ATC_SF2_MAX_TABLE_BYTES);
    }
    file->tables = atc_allocate_raw(&bank->host, (size_t)list.size + 1, 1);
    if (file->tables == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    ATC_TRY(atc_file_read(&file->file, list.offset, file->tables, (size_t)list.size));
    for (size_t i = 0; i < ATC_COUNT(wanted); i++) {
        atc_sf2_extent part;
        ATC_TRY(require_chunk(file, bank, list, wanted[i].id, &part));
        if (part.size % wanted[i].record_size != 0) {
            return ATC_FAIL(&bank->reporter, ATC_INVALID_DATA, "bad-bank", GET_ANOTHER,
                            "the \"%s\" chunk ends in the middle of a record", wanted[i].id);
        }
        *wanted[i].table = (atc_sf2_table){.bytes = file->tables + (part.offset - list.offset),
                                           .count = (int32_t)(part.size / wanted[i].record_size),
                                           .record_size = (int32_t)wanted[i].record_size};
    }
    return ATC_OK;
}

static atc_status read_chunks(atc_sf2_file *file, atc_bank *bank) {
    uint8_t header[12] = {0};
    if (file->file.size >= sizeof header) {
        ATC_TRY(atc_file_read(&file->file, 0, header, sizeof header));
    }
    if (memcmp(header, "RIFF", 4) != 0 || memcmp(header + 8, "sfbk", 4) != 0) {
        return ATC_FAIL(&bank->reporter, ATC_INVALID_DATA, "not-a-bank",
                        "give an .sf2 or .sf3 file, unpacked if it came in an archive",
                        "this is not a SoundFont");
    }
    // The header's own size is often wrong, and the chunks have theirs.
    const atc_sf2_extent body = {sizeof header, file->file.size - sizeof header};
    ATC_TRY(read_info(file, bank, body));
    ATC_TRY(find_audio(file, bank, body));
    return read_tables(file, bank, body);
}

atc_status atc_sf2_file_open(atc_sf2_file *file, atc_bank *bank, const char *path) {
    file->decoder = (atc_ogg_decoder){.arena = {.host = &bank->host}, .cpu = bank->cpu};
    atc_status status = atc_file_open(&bank->host, path, &file->file);
    status = status == ATC_OK ? read_chunks(file, bank) : status;
    if (status != ATC_OK && bank->reporter.errors == 0) {
        atc_report_error(&bank->reporter, "unreadable-bank", "check the path and its permissions",
                         "cannot read the bank: %s", atc_status_text(status));
    }
    return status;
}

void atc_sf2_file_close(atc_sf2_file *file, const atc_host *host) {
    atc_file_close(&file->file);
    atc_release(host, file->tables);
    atc_arena_free(&file->decoder.arena);
}
