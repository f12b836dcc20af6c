#include "cli/recorder.h"

#include "base/host.h"
#include "cli/text.h"

#include <inttypes.h>
#include <stdio.h>

atc_status atc_recorder_open(atc_recorder *recorder, const char *path) {
    ATC_TRY(atc_host_resolve(NULL, &recorder->host));
    return atc_atomic_file_open(&recorder->host, path, &recorder->file);
}

void atc_recorder_take(atc_recorder *recorder, atc_player *player) {
    char text[16384];
    for (size_t length = 1; recorder->file != NULL && length > 0;) {
        length = 0;
        recorder->lost |= atc_player_read_recording(player, text, sizeof text, &length) != ATC_OK;
        (void)atc_atomic_file_write(recorder->file, text, length);
    }
}

atc_status atc_recorder_close(atc_recorder *recorder, atc_player *player, int64_t frames) {
    if (recorder->file == NULL || frames == 0) {
        atc_atomic_file_abort(recorder->file);
        return ATC_OK;
    }
    atc_recorder_take(recorder, player);
    char text[64];
    (void)snprintf(text, sizeof text, "# it played for --frames %" PRId64 "\n", frames);
    (void)atc_atomic_file_write(recorder->file, text, strlen(text));
    if (recorder->lost) {
        atc_cli_warning(NULL, "",
                        "some commands came too fast to record, so the replay will differ");
    }
    return atc_atomic_file_commit(recorder->file);
}
