// Checks of single fields and lists.
#include "plan/compiler.h"

#include "base/sized.h"

#include <stdlib.h>

atc_status atc_check_number(atc_compiler *compiler, const atc_place *parent, const char *field,
                            double value, const atc_range *range) {
    return atc_check_range(&compiler->reporter, ATC_FIELD(parent, field), value, range);
}

atc_status atc_check_optional(atc_compiler *compiler, const atc_place *parent, const char *field,
                              double value, double unset, const atc_range *range) {
    return value == unset ? ATC_OK : atc_check_number(compiler, parent, field, value, range);
}

atc_status atc_check_enum(atc_compiler *compiler, const atc_place *parent, const char *field,
                          int64_t value, int64_t last) {
    if (value >= 0 && value <= last) {
        return ATC_OK;
    }
    return ATC_REFUSE(compiler, ATC_FIELD(parent, field), "invalid-value",
                      "use one of the values that the header lists", "%s cannot be %lld", field,
                      (long long)value);
}

atc_status atc_check_given(atc_compiler *compiler, const atc_place *parent, const char *field,
                           const char *text) {
    if (text != NULL && text[0] != '\0') {
        return ATC_OK;
    }
    return ATC_REFUSE(compiler, ATC_FIELD(parent, field), "missing-field", "give it a value",
                      "\"%s\" is missing or empty", field);
}

atc_status atc_check_quantum(atc_compiler *compiler, const atc_place *parent, atc_quantum quantum,
                             int32_t every) {
    ATC_TRY(atc_check_enum(compiler, parent, "quantize", quantum, ATC_QUANTUM_EXIT_MARKER));
    return atc_check_number(compiler, parent, "every", every, &atc_range_bars);
}

atc_status atc_check_list(atc_compiler *compiler, atc_list list) {
    if (list.count < 0 || (list.count > 0 && list.items == NULL)) {
        return ATC_FAIL(atc_at(&compiler->reporter, list.place), ATC_INVALID_ARGUMENT,
                        "invalid-struct", "give an array and its length, or a count of 0",
                        "the count of %s is %d, but there is no such array", list.things,
                        (int)list.count);
    }
    return atc_check_count(&compiler->reporter, list.place, list.count, list.limit, list.things);
}

static bool has_our_layout(atc_list list, size_t size) {
    for (size_t i = 0; i < (size_t)list.count; i++) {
        uint32_t stated = 0;
        memcpy(&stated, (const char *)list.items + i * size, sizeof stated);
        if (stated != size) {
            return false;
        }
    }
    return true;
}

atc_status atc_read_list(atc_compiler *compiler, atc_list list, const void *defaults, size_t size,
                         const void **items) {
    ATC_TRY(atc_check_list(compiler, list));
    if (has_our_layout(list, size)) {
        *items = list.items;
        return ATC_OK;
    }
    char *copy = atc_arena_allocate_raw(&compiler->scratch, (size_t)list.count, size);
    if (copy == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < list.count; i++) {
        void *item = memcpy(copy + (size_t)i * size, defaults, size);
        if (atc_sized_read_at(item, size, list.items, (size_t)i) != ATC_OK) {
            return ATC_FAIL(atc_at(&compiler->reporter, ATC_ITEM(list.place, NULL, i)),
                            ATC_INVALID_ARGUMENT, "invalid-struct",
                            "start each struct from its *_defaults() function",
                            "one of the %s has a wrong size field", list.things);
        }
    }
    *items = copy;
    return ATC_OK;
}

static int compare_ranked(const void *left, const void *right) {
    const atc_ranked *a = left;
    const atc_ranked *b = right;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return a->index - b->index;
}

void atc_sort_ranked(atc_ranked *items, int32_t count) {
    qsort(items, (size_t)count, sizeof *items, compare_ranked);
}
