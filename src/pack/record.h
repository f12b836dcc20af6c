// Structs stored as records of tagged fields. A schema serves both the reader and the writer.
//
// A field that is absent keeps its default and one with an unknown tag is skipped, so a struct
// grows by giving its new member the next tag.
#ifndef ATC_PACK_RECORD_H
#define ATC_PACK_RECORD_H

#include "base/memory.h"
#include "pack/layout.h"

typedef enum atc_field_type {
    ATC_FIELD_UNUSED,
    ATC_FIELD_BOOL,
    ATC_FIELD_INT32, // or an enum
    ATC_FIELD_INT64,
    ATC_FIELD_DOUBLE,
    ATC_FIELD_TEXT,
    ATC_FIELD_AUDIO,  // a path, and the samples that may stand in for it; stored as a stem's name
    ATC_FIELD_BYTES,  // an atc_pack_bytes
    ATC_FIELD_CHARS,  // text in an array, whose size is the partner
    ATC_FIELD_NESTED, // a struct inside this one
    ATC_FIELD_RECORD, // a pointer to one struct, or null
    // These are a pointer and a count.
    ATC_FIELD_PAIRS, // of doubles
    ATC_FIELD_TEXTS,
    ATC_FIELD_RECORDS,
} atc_field_type;

// How to step over a field. It is the two lowest bits of the key, under the tag.
typedef enum atc_wire {
    ATC_WIRE_INTEGER,
    ATC_WIRE_DOUBLE,
    ATC_WIRE_SIZED,
} atc_wire;

static inline atc_wire atc_wire_of(atc_field_type type) {
    if (type == ATC_FIELD_DOUBLE) {
        return ATC_WIRE_DOUBLE;
    }
    return type < ATC_FIELD_DOUBLE ? ATC_WIRE_INTEGER : ATC_WIRE_SIZED;
}

typedef struct atc_field {
    atc_field_type type;
    uint16_t offset;
    uint16_t partner; // the offset of the count, or of the samples
    const struct atc_schema *items;
} atc_field;

#define ATC_MAX_RECORD_STRUCT 1024

typedef struct atc_schema {
    size_t size;                  // of the struct
    void (*set_defaults)(void *); // null for zeros
    const atc_field *fields;      // by tag, from 1
    size_t field_count;
} atc_schema;

extern const atc_schema atc_tempo_point_schema;
extern const atc_schema atc_music_schema; // of atc_music_def
extern const atc_schema atc_stems_schema; // of atc_pack_stems

void atc_record_defaults(const atc_schema *schema, void *record);

// Lists go in the arena; texts and bytes point into `bytes`. It checks the shape and not the sense.
atc_status atc_record_read(atc_arena *arena, const atc_schema *schema, atc_pack_bytes bytes,
                           void *record);

#endif
