#include "cli/find_bank.h"

#include "cli/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Named banks come first, so that a render sounds the same on every machine that ran set-up.
static const char *const banks[] = {
    "sounds/sf3/FluidR3Mono_GM.sf3", "sounds/sf2/FluidR3_GM.sf2", "soundfonts/FluidR3_GM.sf2",
    "sounds/sf3/default-GM.sf3",     "sounds/sf2/default-GM.sf2", "soundfonts/default.sf2",
};

static const char *setting(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value != NULL && value[0] != '\0' ? value : fallback;
}

atc_status atc_installed_bank(char path[static 4096]) {
    if (snprintf(path, 4096, "%s", setting("ATTACCA_SOUNDFONT", "")) > 0) {
        return ATC_OK;
    }
    for (size_t i = 0; i < ATC_COUNT(banks); i++) {
        const char *folder = setting("XDG_DATA_DIRS", "/usr/local/share:/usr/share");
        while (*folder != '\0') {
            const size_t length = strcspn(folder, ":");
            (void)snprintf(path, 4096, "%.*s/%s", (int)length, folder, banks[i]);
            if (access(path, R_OK) == 0) {
                return ATC_OK;
            }
            folder += length + (folder[length] == ':');
        }
    }
    return ATC_CLI_FAIL(ATC_NOT_FOUND, NULL,
                        "give --soundfont BANK, or install one such as fluidr3mono-gm-soundfont",
                        "no General MIDI bank is installed");
}
