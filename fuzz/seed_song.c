#include "fuzz.h"

#include "song/random_edits.h"
#include "song/songs.h"

#include <string.h>

int main(void) {
    for (uint64_t round = 1; round <= 60; round++) {
        static char input[65536];
        uint64_t seed = round;
        size_t size = (size_t)snprintf(input, sizeof input, "%s", json(full_song)) + 1;
        for (int32_t i = 0; i < 6; i++) {
            size +=
                (size_t)snprintf(input + size, sizeof input - size, "%s", random_action(&seed)) + 1;
        }
        fuzz_write_seed(input, size);
    }
    return 0;
}
