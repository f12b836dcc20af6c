#include "plan/place.h"

// Long keys are cut, between UTF-8 characters, so that the steps after them still show.
enum {
    LONGEST_STEP = 96
};

// Both of these write backwards from `at`, because the chain runs from the inside out.
static char *prepend(const char *start, char *at, const char *text) {
    size_t length = 0;
    while (text[length] != '\0' && length < LONGEST_STEP && length < (size_t)(at - start)) {
        length++;
    }
    while (length > 0 && ((unsigned char)text[length] & 0xC0U) == 0x80U) {
        length--;
    }
    return memcpy(at - length, text, length);
}

static char *prepend_index(const char *start, char *at, int32_t index) {
    at = prepend(start, at, "]");
    do {
        at = prepend(start, at, (const char[]){(char)('0' + index % 10), '\0'});
        index /= 10;
    } while (index > 0);
    return prepend(start, at, "[");
}

atc_reporter *atc_at(atc_reporter *reporter, const atc_place *place) {
    char *start = reporter->place;
    char *end = start + sizeof reporter->place;
    char *at = end - 1;
    *at = '\0';
    for (; place != NULL; place = place->parent) {
        if (place->index >= 0) {
            at = prepend_index(start, at, place->index);
        }
        if (place->field != NULL) {
            at = prepend(start, at, place->field);
            at = prepend(start, at, place->parent == NULL ? "" : ".");
        }
    }
    memmove(start, at, (size_t)(end - at));
    return reporter;
}

const char *atc_place_field(const atc_place *place) {
    while (place != NULL && place->field == NULL) {
        place = place->parent;
    }
    return place == NULL ? "" : place->field;
}
