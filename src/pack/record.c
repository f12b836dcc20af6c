#include "pack/record.h"

#include "base/archive.h"
#include "base/util.h"

// One byte can stand for a whole struct of defaults, so the bytes alone do not bound the memory.
#define MOST_ARENA_BYTES ((size_t)3 * ATC_PACK_MAX_TABLE_BYTES)

void atc_record_defaults(const atc_schema *schema, void *record) {
    memset(record, 0, schema->size);
    if (schema->set_defaults != NULL) {
        schema->set_defaults(record);
    }
}

static atc_pack_bytes take(atc_archive *from, uint64_t size) {
    if (from->failed || from->in == NULL || size > from->size - from->at) {
        from->failed = true;
        return (atc_pack_bytes){0};
    }
    const atc_pack_bytes taken = {from->in + from->at, (size_t)size};
    from->at += taken.size;
    return taken;
}

static atc_pack_bytes take_sized(atc_archive *from) {
    uint64_t size = 0;
    atc_archive_bits(from, &size);
    return take(from, size);
}

static void store_pointer(char *to, const void *pointer) {
    memcpy(to, (const void *)&pointer, sizeof pointer);
}

static atc_status read_text(atc_pack_bytes bytes, char *to) {
    if (bytes.size > 0 && bytes.data[bytes.size - 1] != 0) {
        return ATC_INVALID_DATA;
    }
    store_pointer(to, bytes.size == 0 ? NULL : bytes.data);
    return ATC_OK;
}

static atc_status read_chars(atc_pack_bytes bytes, char *to, size_t capacity) {
    if (bytes.size == 0 || bytes.size > capacity || bytes.data[bytes.size - 1] != 0) {
        return ATC_INVALID_DATA;
    }
    memcpy(to, bytes.data, bytes.size);
    return ATC_OK;
}

static void read_double(const uint8_t *from, char *to) {
    const uint64_t bits = atc_get_little(from, sizeof bits);
    memcpy(to, &bits, sizeof bits);
}

static void read_integer(atc_archive *from, atc_field_type type, char *to) {
    int64_t wide = 0;
    int32_t narrow = 0;
    bool flag = false;
    if (type == ATC_FIELD_BOOL) {
        atc_archive_bool(from, &flag);
        memcpy(to, &flag, sizeof flag);
    } else if (type == ATC_FIELD_INT32) {
        atc_archive_int32(from, &narrow, INT32_MIN, INT32_MAX);
        memcpy(to, &narrow, sizeof narrow);
    } else {
        atc_archive_int64(from, &wide, INT64_MIN, INT64_MAX);
        memcpy(to, &wide, sizeof wide);
    }
}

static atc_status allocate_list(atc_arena *arena, const atc_field *field, uint64_t count,
                                size_t item_size, char *record, char **items) {
    if (arena->bytes + count * item_size > MOST_ARENA_BYTES) {
        return ATC_LIMIT_EXCEEDED;
    }
    *items = atc_arena_allocate_raw(arena, (size_t)count, item_size);
    const int32_t narrow = (int32_t)count;
    store_pointer(record + field->offset, *items);
    memcpy(record + field->partner, &narrow, sizeof narrow);
    return *items == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static atc_status read_pairs(atc_arena *arena, const atc_field *field, atc_pack_bytes bytes,
                             char *record) {
    const size_t pair = 2 * sizeof(double);
    if (bytes.size % pair != 0) {
        return ATC_INVALID_DATA;
    }
    char *items = NULL;
    ATC_TRY(allocate_list(arena, field, bytes.size / pair, pair, record, &items));
    for (size_t at = 0; at < bytes.size; at += sizeof(double)) {
        read_double(bytes.data + at, items + at);
    }
    return ATC_OK;
}

// The schemas, not the bytes, decide how deep this goes.
// NOLINTBEGIN(misc-no-recursion)
static atc_status read_list(atc_arena *arena, const atc_field *field, atc_pack_bytes bytes,
                            char *record) {
    atc_archive from = atc_archive_reader(bytes.data, bytes.size);
    uint64_t count = 0;
    atc_archive_bits(&from, &count);
    if (bytes.size == 0 || from.failed || count > bytes.size) {
        return ATC_INVALID_DATA;
    }
    const size_t size = field->items == NULL ? sizeof(const char *) : field->items->size;
    char *items = NULL;
    ATC_TRY(allocate_list(arena, field, count, size, record, &items));
    for (size_t i = 0; i < count; i++) {
        const atc_pack_bytes item = take_sized(&from);
        ATC_TRY(field->items == NULL
                    ? read_text(item, items + i * size)
                    : atc_record_read(arena, field->items, item, items + i * size));
    }
    return from.failed || from.at < from.size ? ATC_INVALID_DATA : ATC_OK;
}

static atc_status read_record(atc_arena *arena, const atc_schema *schema, atc_pack_bytes bytes,
                              char *to) {
    if (arena->bytes > MOST_ARENA_BYTES) {
        return ATC_LIMIT_EXCEEDED;
    }
    void *record = atc_arena_allocate_raw(arena, 1, schema->size);
    store_pointer(to, record);
    return record == NULL ? ATC_OUT_OF_MEMORY : atc_record_read(arena, schema, bytes, record);
}

static atc_status read_sized(atc_arena *arena, const atc_field *field, atc_pack_bytes bytes,
                             char *record) {
    switch (field->type) {
    case ATC_FIELD_BYTES:
        memcpy(record + field->offset, &bytes, sizeof bytes);
        return ATC_OK;
    case ATC_FIELD_CHARS:
        return read_chars(bytes, record + field->offset, field->partner);
    case ATC_FIELD_NESTED:
        return atc_record_read(arena, field->items, bytes, record + field->offset);
    case ATC_FIELD_RECORD:
        return read_record(arena, field->items, bytes, record + field->offset);
    case ATC_FIELD_PAIRS:
        return read_pairs(arena, field, bytes, record);
    case ATC_FIELD_TEXTS:
    case ATC_FIELD_RECORDS:
        return read_list(arena, field, bytes, record);
    default:
        return read_text(bytes, record + field->offset);
    }
}

static void skip(atc_archive *from, uint64_t wire) {
    uint64_t number = 0;
    if (wire == ATC_WIRE_INTEGER) {
        atc_archive_bits(from, &number);
    } else if (wire == ATC_WIRE_DOUBLE) {
        (void)take(from, sizeof(double));
    } else {
        atc_archive_require(from, wire == ATC_WIRE_SIZED);
        (void)take_sized(from);
    }
}

atc_status atc_record_read(atc_arena *arena, const atc_schema *schema, atc_pack_bytes bytes,
                           void *record) {
    atc_record_defaults(schema, record);
    atc_archive from = atc_archive_reader(bytes.data, bytes.size);
    for (uint64_t last_tag = 0; from.at < from.size && !from.failed;) {
        uint64_t key = 0;
        atc_archive_bits(&from, &key);
        const uint64_t tag = key >> 2U;
        const uint64_t wire = key & 3U;
        atc_archive_require(&from, tag > last_tag);
        last_tag = tag;
        const atc_field *field = tag < schema->field_count ? &schema->fields[tag] : NULL;
        if (field == NULL || field->type == ATC_FIELD_UNUSED) {
            skip(&from, wire);
        } else if (wire != atc_wire_of(field->type)) {
            return ATC_INVALID_DATA;
        } else if (wire == ATC_WIRE_INTEGER) {
            read_integer(&from, field->type, (char *)record + field->offset);
        } else if (wire == ATC_WIRE_SIZED) {
            ATC_TRY(read_sized(arena, field, take_sized(&from), record));
        } else if (take(&from, sizeof(double)).size > 0) {
            read_double(from.in + from.at - sizeof(double), (char *)record + field->offset);
        }
    }
    return from.failed ? ATC_INVALID_DATA : ATC_OK;
}
// NOLINTEND(misc-no-recursion)
