// The stems, clips and sound banks that the document plays, which a DAW may export again.
#ifndef ATC_EDITOR_SOURCES_H
#define ATC_EDITOR_SOURCES_H

#include "editor/call.h"
#include "song/document.h"
#include "watch/file_set.h"

typedef struct atc_sources {
    atc_file_set files;
    bool changed;     // and not yet followed
    int64_t revision; // how often they have been followed
} atc_sources;

// Starts the list afresh, with the files of `song` unless that is null.
void atc_sources_list(atc_editor *editor, const atc_song *song);

// Like `host`, which reads within the folders, but it lists each file that is asked for.
atc_host atc_sources_host(atc_editor *editor, const atc_host *host);

// Once they have changed and come to rest, passes that on to the sound, the pages and the games.
void atc_sources_look(atc_editor *editor);

#endif
