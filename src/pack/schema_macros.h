// Shorthand for the files that hold schemas, and for no others.
#ifndef ATC_PACK_SCHEMA_MACROS_H
#define ATC_PACK_SCHEMA_MACROS_H

#include "base/util.h"
#include "pack/record.h"

// Each of these describes a member of the struct that OWNER names.
#define ONE(type, member) \
    { ATC_FIELD_##type, offsetof(OWNER, member), 0, NULL }
#define TWO(type, member, partner) \
    { ATC_FIELD_##type, offsetof(OWNER, member), offsetof(OWNER, partner), NULL }
#define LIST(member, count, items) \
    { ATC_FIELD_RECORDS, offsetof(OWNER, member), offsetof(OWNER, count), &(items) }
#define PART(type, member, schema) \
    { ATC_FIELD_##type, offsetof(OWNER, member), 0, &(schema) }

#define DEFAULTS(name, defaults)           \
    static void set_##name(void *record) { \
        *(OWNER *)record = defaults();     \
    }
#define SCHEMA(fields, set_defaults) \
    { sizeof(OWNER), set_defaults, fields, ATC_COUNT(fields) }

#endif
