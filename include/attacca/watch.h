// Hot reload: loads music again in the background whenever its file or one of its stems is saved.
// It is not in the runtime-only library, and it sees changes only to files that are on disk.
//
//     atc_music *edited = atc_watcher_poll(watcher); // once a game frame
//     if (edited != NULL) {
//         atc_player_reload(player, edited);
//         atc_music_close(edited);
//     }
#ifndef ATTACCA_WATCH_H
#define ATTACCA_WATCH_H

#include "attacca/music.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct atc_watcher atc_watcher;

// Opens music as atc_music_open does, and watches every file that it is made of. The music is
// yours to close, before or after the watcher. On failure both are null.
ATC_API atc_status atc_watcher_open(const char *path, const atc_music_options *options,
                                    atc_watcher **watcher, atc_music **music);

// Returns the edited music, for you to close, about half a second after the last of a run of saves;
// otherwise null. A save that does not load, or that loses a stem, gives diagnostics on this thread
// and no music. Never waits for a file, except in a build without threads. One thread at a time.
ATC_API atc_music *atc_watcher_poll(atc_watcher *watcher);

// Waits for a load that is under way. Null is fine.
ATC_API void atc_watcher_close(atc_watcher *watcher);

#ifdef __cplusplus
}
#endif

#endif
