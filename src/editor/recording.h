// Playing a track by hand, from a MIDI port or from the page, and recording that as a clip.
#ifndef ATC_EDITOR_RECORDING_H
#define ATC_EDITOR_RECORDING_H

#include "device/midi_port.h"
#include "editor/call.h"
#include "song/song.h"

typedef struct atc_recording {
    atc_midi_input *port; // or null
    char *port_track;

    char *track; // null unless a take is under way
    atc_song_event *events;
    size_t count, capacity;
} atc_recording;

// A null port closes the one that is open.
atc_status atc_recording_listen(atc_editor *editor, const char *track, const char *port,
                                atc_reporter *reporter);

// Sounds a message that was played `age` seconds ago, and records it if its track is recording.
atc_status atc_recording_play(atc_editor *editor, const char *track, const atc_message *message,
                              double age);

atc_status atc_recording_begin(atc_editor *editor, const char *track);

// Ends any take, and adds what it holds to the song as one undo step.
void atc_recording_finish(atc_editor *editor);

void atc_recording_tend(atc_editor *editor);
void atc_recording_close(atc_editor *editor);

#endif
