// A manifest is refused with a reason, or else can be checked and plays finite samples.
#include "stage.h"

#include "check/check.h"
#include "plan/music.h"

static void check(const atc_music *music) {
    const atc_check_options options = atc_check_options_defaults();
    atc_findings findings;
    FUZZ_CHECK(atc_findings_init(&findings, NULL) == ATC_OK);
    FUZZ_CHECK(atc_check_plan(&music->plan, &options, &findings) == ATC_OK);
    atc_findings_free(&findings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const atc_music_options options = {sizeof options, .host = fuzz_host(data, size)};
    atc_music *music = NULL;
    const atc_status status = atc_music_open("input", &options, &music);
    FUZZ_CHECK((status == ATC_OK) == (music != NULL) && (status == ATC_OK) == (fuzz_errors() == 0));
    atc_player *player = music == NULL ? NULL : fuzz_player(music, 0);
    if (player != NULL) {
        check(music);
        FUZZ_CHECK(atc_player_play(player, NULL) == ATC_OK);
        for (int32_t step = 0; step < 8; step++) {
            fuzz_render(player, 700);
            fuzz_command(player, step);
        }
    }
    atc_player_destroy(player);
    atc_music_close(music);
    return 0;
}
