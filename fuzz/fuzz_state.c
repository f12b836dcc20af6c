// Saved state is refused with a reason, or else plays finite samples and can be saved and restored
// again. Inputs get a right checksum, so that their damage reaches what lies behind it.
#include "stage.h"

#include "player/player.h"

static void restore_and_play(const uint8_t *bytes, size_t size, int32_t sample_rate) {
    atc_player *player = fuzz_player(fuzz_music(), sample_rate);
    (void)fuzz_host(NULL, 0);
    const atc_status status = atc_player_restore(player, bytes, size);
    FUZZ_CHECK((status == ATC_OK) == (fuzz_errors() == 0));
    if (status == ATC_OK) {
        fuzz_render(player, 1500);
        FUZZ_CHECK(atc_player_resume(player) == ATC_OK);
        fuzz_command(player, (int32_t)(size % 10));
        fuzz_render(player, 1500);
        static uint8_t again[16384];
        size_t length = 0;
        FUZZ_CHECK(atc_player_save(player, again, sizeof again, &length) == ATC_OK);
        (void)atc_player_restore(player, again, length);
        fuzz_render(player, 100);
    }
    atc_player_destroy(player);
}

// The first byte says whether the player resamples.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0) {
        uint8_t *bytes = fuzz_copy(data + 1, size - 1);
        atc_player_seal_state(bytes, size - 1);
        restore_and_play(bytes, size - 1, data[0] % 2 == 0 ? 0 : 16000);
        free(bytes);
    }
    return 0;
}
