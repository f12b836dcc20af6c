// Plays three seconds of a pack from its file and from memory, and fails unless the two sound
// alike.
#include <attacca/attacca.h>

#include <stdio.h>

enum {
    BLOCK = 441,
    BLOCKS = 300
};

// The sum of the squares of the samples.
static double play(atc_music *music) {
    atc_player_options options = atc_player_options_defaults();
    options.streaming = ATC_STREAMING_PUMPED;
    atc_player *player = NULL;
    double energy = 0;
    if (atc_player_create(music, &options, &player) == ATC_OK &&
        atc_player_play(player, NULL) == ATC_OK) {
        for (int block = 0; block < BLOCKS; block++) {
            float out[2 * BLOCK];
            (void)atc_player_pump(player, 0);
            atc_player_render(player, out, BLOCK);
            for (int i = 0; i < 2 * BLOCK; i++) {
                energy += (double)out[i] * out[i];
            }
        }
    }
    atc_player_destroy(player);
    atc_music_close(music);
    return energy;
}

int main(int argc, char **argv) {
    static char bytes[8 << 20];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (file == NULL) {
        return 2;
    }
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    atc_music *streamed = NULL;
    atc_music *resident = NULL;
    if (fclose(file) != 0 || atc_music_open(argv[1], NULL, &streamed) != ATC_OK ||
        atc_music_open_memory(bytes, size, NULL, &resident) != ATC_OK) {
        return 1;
    }
    const double energy = play(streamed);
    return energy > 1 && energy == play(resident) ? 0 : 1;
}
