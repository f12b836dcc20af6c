#include "editor/recording.h"

#include "editor/editor.h"
#include "song/reader.h"

#include <json-c/json.h>
#include <math.h>
#include <stdio.h>

// The end of a note that is still down.
#define HELD (-1)

static char *copy_text(const atc_editor *editor, const char *text) {
    char *copy = atc_allocate(&editor->quiet, strlen(text) + 1, 1);
    return copy == NULL ? NULL : memcpy(copy, text, strlen(text) + 1);
}

static void close_port(atc_editor *editor) {
    atc_recording *recording = &editor->recording;
    atc_midi_input_close(recording->port);
    atc_release(&editor->quiet, recording->port_track);
    recording->port = NULL;
    recording->port_track = NULL;
}

atc_status atc_recording_listen(atc_editor *editor, const char *track, const char *port,
                                atc_reporter *reporter) {
    atc_recording *recording = &editor->recording;
    if (recording->port != NULL) {
        const atc_message release = atc_message_make(ATC_MESSAGE_RELEASE_ALL, 0, 0, 0);
        (void)atc_engine_send(editor->audition.engine, recording->port_track, &release);
    }
    close_port(editor);
    if (port == NULL) {
        return ATC_OK;
    }
    recording->port_track = copy_text(editor, track);
    return recording->port_track == NULL ? ATC_OUT_OF_MEMORY
                                         : atc_midi_input_open(port, reporter, &recording->port);
}

// Where the song was in the player's ears.
static double tick_heard(atc_editor *editor, double age) {
    const atc_song *song = atc_work_song(&editor->work);
    const atc_engine_state state = atc_engine_get_state(editor->audition.engine);
    const double late = age + (double)state.latency / song->render.sample_rate +
                        (editor->output.has_device ? editor->output.device.latency_seconds : 0);
    const int64_t frame =
        atc_song_frame(song, state.tick, ATC_OUTPUT_RATE) - llround(late * ATC_OUTPUT_RATE);
    return round(atc_song_tick_at(song, atc_max64(frame, 0), ATC_OUTPUT_RATE));
}

// A key of -1 is every key. A note that was held over the loop's end stops there.
static void end_notes(atc_editor *editor, int32_t key, double tick) {
    const atc_song *song = atc_work_song(&editor->work);
    for (size_t i = 0; i < editor->recording.count; i++) {
        atc_song_event *note = &editor->recording.events[i];
        if (note->end == HELD && (key < 0 || note->number == key)) {
            const bool wrapped = tick < note->tick && song->loop.enabled;
            note->end = fmax(wrapped ? (double)song->loop.end : tick, note->tick + 1);
        }
    }
}

static atc_status take(atc_editor *editor, const atc_message *message, double tick) {
    atc_recording *recording = &editor->recording;
    const bool key = message->type <= ATC_MESSAGE_NOTE_ON;
    if (key) {
        end_notes(editor, message->number, tick);
    }
    if (message->type == ATC_MESSAGE_NOTE_OFF || (key && message->value == 0) ||
        recording->count == ATC_SONG_MAX_NOTES / 10) {
        return ATC_OK;
    }
    atc_song_event *events = atc_grow(&editor->quiet, recording->events, &recording->capacity,
                                      recording->count + 1, sizeof *events);
    ATC_TRY(events == NULL ? ATC_OUT_OF_MEMORY : ATC_OK);
    recording->events = events;
    events[recording->count++] =
        (atc_song_event){tick, key ? HELD : tick, message->value, message->type, message->number};
    return ATC_OK;
}

atc_status atc_recording_play(atc_editor *editor, const char *track, const atc_message *message,
                              double age) {
    const char *recorded = editor->recording.track;
    if (recorded != NULL && strcmp(recorded, track) == 0) {
        ATC_TRY(take(editor, message, tick_heard(editor, age)));
    }
    return atc_engine_send(editor->audition.engine, track, message);
}

atc_status atc_recording_begin(atc_editor *editor, const char *track) {
    editor->recording.track = copy_text(editor, track);
    return editor->recording.track == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static void add_event(json_object *clip, const atc_song_event *event, double start) {
    const bool note = event->type == ATC_MESSAGE_NOTE_ON;
    json_object *list = json_object_object_get(clip, note ? "notes" : "events");
    json_object *item = atc_put_object(list != NULL ? list : atc_put_list(clip, "events"), NULL);
    if (!note) {
        atc_put_text(item, "type", atc_song_event_types[event->type]);
    }
    if (event->type <= ATC_MESSAGE_CONTROL) {
        atc_put_number(item, event->type == ATC_MESSAGE_CONTROL ? "controller" : "pitch",
                       event->number);
    }
    atc_put_number(item, "start", event->tick - start);
    if (note) {
        atc_put_number(item, "length", event->end - event->tick);
    }
    atc_put_number(item, note ? "velocity" : "value",
                   event->type == ATC_MESSAGE_PROGRAM ? (double)event->number : event->value);
}

static json_object *clip_action(const atc_recording *recording, const atc_song *song,
                                const atc_song_track *track) {
    double start = HUGE_VAL;
    double end = 0;
    for (size_t i = 0; i < recording->count; i++) {
        start = fmin(start, recording->events[i].tick);
        end = fmax(end, fmax(recording->events[i].end, recording->events[i].tick + 1));
    }
    start = round(atc_song_bar_line(song, start, ATC_ROUND_FLOOR));
    char place[48];
    (void)snprintf(place, sizeof place, "/tracks/%d/clips", (int)track->index);
    json_object *action = json_object_new_object();
    atc_put_text(action, "action", "add");
    atc_put_text(action, "label", "Record");
    atc_put_text(action, "at", place);
    json_object *clip = atc_put_object(action, "value");
    atc_put_number(clip, "start", start);
    atc_put_number(clip, "length", round(atc_song_bar_line(song, end, ATC_ROUND_CEIL)) - start);
    (void)atc_put_list(clip, "notes");
    for (size_t i = 0; i < recording->count; i++) {
        add_event(clip, &recording->events[i], start);
    }
    return action;
}

static void forget_take(atc_editor *editor) {
    atc_recording *recording = &editor->recording;
    atc_release(&editor->quiet, recording->track);
    atc_release(&editor->quiet, recording->events);
    *recording = (atc_recording){.port = recording->port, .port_track = recording->port_track};
}

void atc_recording_finish(atc_editor *editor) {
    const atc_recording *recording = &editor->recording;
    const atc_song *song = atc_work_song(&editor->work);
    if (recording->count > 0) {
        const int32_t track = atc_song_find_track(song, recording->track);
        atc_reporter reporter = {.host = &editor->noticing};
        end_notes(editor, -1, tick_heard(editor, 0));
        if (track < 0 ||
            atc_work_edit(editor, clip_action(recording, song, &song->tracks[track])) != ATC_OK) {
            atc_report_error(&reporter, "take-lost", "",
                             "the recording could not be added to the track \"%s\"",
                             recording->track);
        }
    }
    forget_take(editor);
}

void atc_recording_tend(atc_editor *editor) {
    const atc_recording *recording = &editor->recording;
    atc_message message;
    double age = 0;
    while (recording->port != NULL && atc_midi_input_next(recording->port, &message, &age)) {
        (void)atc_recording_play(editor, recording->port_track, &message, age);
    }
}

void atc_recording_close(atc_editor *editor) {
    close_port(editor);
    forget_take(editor);
}
