// A script is refused with a reason, or else a player accepts each of its commands.
#include "stage.h"

#include "formats/script.h"

enum {
    MOST_COMMANDS = 64
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    atc_script script;
    const atc_status status =
        atc_script_open("input", fuzz_music(), 0, fuzz_host(data, size), &script);
    FUZZ_CHECK((status == ATC_OK) == (fuzz_errors() == 0));
    FUZZ_CHECK(status == ATC_OK || script.count == 0);
    atc_player *player = script.count == 0 ? NULL : fuzz_player(fuzz_music(), 0);
    (void)atc_player_play(player, NULL);
    for (size_t i = 0; i < script.count && i < MOST_COMMANDS; i++) {
        const atc_script_command *command = &script.commands[i];
        FUZZ_CHECK(command->frame >= (i == 0 ? 0 : command[-1].frame));
        fuzz_render(player, (int32_t)(command->frame % 1000));
        FUZZ_CHECK(atc_script_apply(command, player) == ATC_OK);
    }
    if (player != NULL) {
        fuzz_render(player, 2000);
    }
    atc_player_destroy(player);
    atc_script_free(&script);
    return 0;
}
