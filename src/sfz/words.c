// The parts of opcodes' names, and their values.
#include "sfz/draft.h"

#include "base/number.h"

#include <stdlib.h>

const char *atc_sfz_after(const char *name, const char *start) {
    for (; *start != '\0'; start++, name++) {
        if (*name != *start) {
            return NULL;
        }
    }
    return name;
}

bool atc_sfz_numbered(const char *name, const char *start, int32_t *number) {
    const char *digits = atc_sfz_after(name, start);
    const size_t length = digits == NULL ? 0 : strspn(digits, "0123456789");
    if (length == 0 || length > 3 || digits[length] != '\0') {
        return false;
    }
    *number = (int32_t)strtol(digits, NULL, 10);
    return true;
}

static bool read_note(const char *text, double *key) {
    static const char letters[] = "c d ef g a bC D EF G A B";
    const char *letter = *text > ' ' ? strchr(letters, *text) : NULL;
    if (letter == NULL) {
        return false;
    }
    text++;
    const int32_t accidental = (*text == '#') - (*text == 'b' || *text == 'B');
    text += accidental != 0;
    const bool lowest = strcmp(text, "-1") == 0;
    if (!lowest && (text[0] < '0' || text[0] > '9' || text[1] != '\0')) {
        return false;
    }
    *key = (int32_t)(letter - letters) % 12 + accidental + (lowest ? 0 : 12 * (text[0] - '0' + 1));
    return true;
}

bool atc_sfz_number(const char *value, double *number) {
    if (!read_note(value, number) && !atc_parse_number(value, number)) {
        return false;
    }
    *number = fabs(*number) < 1e-6 ? 0 : atc_clamp(*number, -0x1p32, 0x1p32);
    return true;
}

bool atc_sfz_key(const atc_sfz_shared *shared, const char *value, double *key) {
    if (!atc_sfz_number(value, key)) {
        return false;
    }
    *key = *key < 0
               ? -1
               : atc_clamp(floor(*key) + shared->note_offset + 12 * shared->octave_offset, 0, 127);
    return true;
}
