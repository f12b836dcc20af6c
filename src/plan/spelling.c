#include "plan/spelling.h"

#include "base/util.h"

enum {
    LONGEST_WORD = 48
};

typedef struct word {
    unsigned char letters[LONGEST_WORD];
    int32_t length;
} word;

// False when the text is too long to be worth comparing.
static bool fold(const char *text, word *folded) {
    folded->length = 0;
    for (int32_t i = 0; text[i] != '\0'; i++) {
        if (i == LONGEST_WORD) {
            return false;
        }
        const unsigned char letter = (unsigned char)text[i];
        if (letter != ' ' && letter != '_' && letter != '-') {
            const bool capital = letter >= 'A' && letter <= 'Z';
            folded->letters[folded->length++] = capital ? letter | 0x20U : letter;
        }
    }
    return true;
}

// Counts letters added, dropped, changed or swapped with a neighbour.
static int32_t slips_between(const word *a, const word *b) {
    int32_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (int32_t i = 0; i <= a->length; i++) {
        int32_t *row = rows[i % 3];
        const int32_t *above = rows[(i + 2) % 3];
        for (int32_t j = 0; j <= b->length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            const int32_t changed = above[j - 1] + (a->letters[i - 1] != b->letters[j - 1]);
            row[j] = atc_min32(changed, atc_min32(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] &&
                a->letters[i - 2] == b->letters[j - 1]) {
                row[j] = atc_min32(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a->length % 3][b->length];
}

atc_guess atc_guess_begin(const char *written) {
    return (atc_guess){.written = written, .distance = INT32_MAX};
}

void atc_guess_consider(atc_guess *guess, const char *known) {
    word a;
    word b;
    if (!fold(guess->written, &a) || !fold(known, &b)) {
        return;
    }
    const int32_t longer = atc_max32(a.length, b.length);
    const int32_t allowed = (longer >= 3) + (longer >= 8);
    if (longer - atc_min32(a.length, b.length) > allowed) {
        return;
    }
    const int32_t distance = slips_between(&a, &b);
    if (distance > allowed || distance > guess->distance) {
        return;
    }
    if (distance < guess->distance || strcmp(known, guess->best) < 0) {
        guess->best = known;
        guess->distance = distance;
    }
}
