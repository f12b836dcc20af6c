#include "stage.h"

int main(void) {
    for (uint8_t resamples = 0; resamples < 2; resamples++) {
        atc_player *player = fuzz_player(fuzz_music(), resamples ? 16000 : 0);
        FUZZ_CHECK(atc_player_play(player, NULL) == ATC_OK);
        for (int32_t step = 0; step < 30; step++) {
            uint8_t input[16384] = {resamples};
            size_t size = 0;
            fuzz_command(player, step);
            (void)atc_player_set_layer(player, "low", (float)(step % 3 * -6), NULL);
            (void)(step % 7 == 6 ? atc_player_pause(player) : atc_player_resume(player));
            fuzz_render(player, 20 + step * 37 % 900);
            FUZZ_CHECK(atc_player_save(player, input + 1, sizeof input - 1, &size) == ATC_OK);
            fuzz_write_seed(input, 1 + size);
        }
        atc_player_destroy(player);
    }
    return 0;
}
