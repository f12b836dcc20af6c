#include "packer/record_writer.h"

#include "base/archive.h"

enum {
    LONGEST_INTEGER = 10
};

void atc_pack_buffer_add(atc_pack_buffer *buffer, const void *bytes, size_t size) {
    if (buffer->status != ATC_OK || size == 0) {
        return;
    }
    uint8_t *data = atc_grow(buffer->host, buffer->data, &buffer->capacity, buffer->size + size, 1);
    if (data == NULL) {
        buffer->status = ATC_OUT_OF_MEMORY;
        return;
    }
    memcpy(data + buffer->size, bytes, size);
    buffer->data = data;
    buffer->size += size;
}

static void add_unsigned(atc_pack_buffer *buffer, uint64_t value) {
    uint8_t bytes[LONGEST_INTEGER];
    atc_archive archive = atc_archive_writer(bytes, sizeof bytes);
    atc_archive_bits(&archive, &value);
    atc_pack_buffer_add(buffer, bytes, archive.at);
}

static void add_signed(atc_pack_buffer *buffer, int64_t value) {
    uint8_t bytes[LONGEST_INTEGER];
    atc_archive archive = atc_archive_writer(bytes, sizeof bytes);
    atc_archive_int64(&archive, &value, INT64_MIN, INT64_MAX);
    atc_pack_buffer_add(buffer, bytes, archive.at);
}

static void add_doubles(atc_pack_buffer *buffer, const char *doubles, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        uint8_t bytes[sizeof bits];
        memcpy(&bits, doubles + (size_t)i * sizeof bits, sizeof bits);
        atc_put_little(bytes, bits, sizeof bits);
        atc_pack_buffer_add(buffer, bytes, sizeof bytes);
    }
}

static void add_text(atc_pack_buffer *buffer, const char *text) {
    atc_pack_buffer_add(buffer, text, text == NULL ? 0 : strlen(text) + 1);
}

// Puts the size of everything from `start` on in front of it.
static void insert_size(atc_pack_buffer *buffer, size_t start) {
    const size_t size = buffer->size - start;
    add_unsigned(buffer, size);
    if (buffer->status == ATC_OK) {
        uint8_t prefix[LONGEST_INTEGER];
        const size_t length = buffer->size - start - size;
        memcpy(prefix, buffer->data + start + size, length);
        memmove(buffer->data + start + length, buffer->data + start, size);
        memcpy(buffer->data + start, prefix, length);
    }
}

static const void *pointer_at(const char *from) {
    const void *pointer = NULL;
    memcpy((void *)&pointer, from, sizeof pointer);
    return pointer;
}

// For a double, its bits.
static int64_t number_at(const char *from, atc_field_type type) {
    if (type == ATC_FIELD_BOOL) {
        return *(const bool *)from;
    }
    int32_t narrow = 0;
    int64_t wide = 0;
    if (type == ATC_FIELD_INT32) {
        memcpy(&narrow, from, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, from, sizeof wide);
    return wide;
}

static bool is_default(const atc_field *field, const char *record, const char *defaults) {
    const char *value = record + field->offset;
    if (field->type == ATC_FIELD_CHARS) {
        return *value == '\0';
    }
    if (field->type == ATC_FIELD_NESTED) {
        return memcmp(value, defaults + field->offset, field->items->size) == 0;
    }
    if (atc_wire_of(field->type) != ATC_WIRE_SIZED) {
        return number_at(value, field->type) == number_at(defaults + field->offset, field->type);
    }
    if (field->type == ATC_FIELD_AUDIO) {
        return pointer_at(value) == NULL && pointer_at(record + field->partner) == NULL;
    }
    return pointer_at(value) == NULL || (field->type >= ATC_FIELD_PAIRS &&
                                         number_at(record + field->partner, ATC_FIELD_INT32) <= 0);
}

// The schemas decide how deep this goes.
// NOLINTBEGIN(misc-no-recursion)
static void add_list(atc_pack_buffer *buffer, const atc_field *field, const char *record,
                     const atc_audio_namer *namer) {
    const char *items = pointer_at(record + field->offset);
    const int32_t count = (int32_t)number_at(record + field->partner, ATC_FIELD_INT32);
    if (field->type == ATC_FIELD_PAIRS) {
        add_doubles(buffer, items, 2 * count);
        return;
    }
    add_unsigned(buffer, (uint64_t)count);
    for (size_t i = 0; i < (size_t)count; i++) {
        const size_t start = buffer->size;
        if (field->items == NULL) {
            add_text(buffer, pointer_at(items + i * sizeof(const char *)));
        } else {
            (void)atc_record_write(buffer, field->items, items + i * field->items->size, namer);
        }
        insert_size(buffer, start);
    }
}

static void add_sized(atc_pack_buffer *buffer, const atc_field *field, const char *record,
                      const atc_audio_namer *namer) {
    const size_t start = buffer->size;
    const bool inside = field->type == ATC_FIELD_CHARS || field->type == ATC_FIELD_NESTED;
    const char *value = inside ? record + field->offset : pointer_at(record + field->offset);
    if (field->type == ATC_FIELD_AUDIO && buffer->status == ATC_OK) {
        buffer->status =
            namer->name(namer->context, value, pointer_at(record + field->partner), &value);
    }
    if (field->type == ATC_FIELD_BYTES) {
        const atc_pack_bytes *bytes = (const void *)(record + field->offset);
        atc_pack_buffer_add(buffer, bytes->data, bytes->size);
    } else if (field->type == ATC_FIELD_NESTED || field->type == ATC_FIELD_RECORD) {
        (void)atc_record_write(buffer, field->items, value, namer);
    } else if (field->type >= ATC_FIELD_PAIRS) {
        add_list(buffer, field, record, namer);
    } else {
        add_text(buffer, value);
    }
    insert_size(buffer, start);
}

atc_status atc_record_write(atc_pack_buffer *buffer, const atc_schema *schema, const void *record,
                            const atc_audio_namer *namer) {
    _Alignas(max_align_t) char defaults[ATC_MAX_RECORD_STRUCT];
    atc_record_defaults(schema, defaults);
    for (size_t tag = 1; tag < schema->field_count; tag++) {
        const atc_field *field = &schema->fields[tag];
        if (field->type == ATC_FIELD_UNUSED || is_default(field, record, defaults)) {
            continue;
        }
        const char *value = (const char *)record + field->offset;
        const atc_wire wire = atc_wire_of(field->type);
        add_unsigned(buffer, tag << 2U | wire);
        if (wire == ATC_WIRE_INTEGER) {
            add_signed(buffer, number_at(value, field->type));
        } else if (wire == ATC_WIRE_DOUBLE) {
            add_doubles(buffer, value, 1);
        } else {
            add_sized(buffer, field, record, namer);
        }
    }
    return buffer->status;
}
// NOLINTEND(misc-no-recursion)
