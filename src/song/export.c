// A song's timeline as a type 1 MIDI file.
#include "song/import.h"

#include "attacca/sampler.h"
#include "audiowrite/atomic_file.h"
#include "base/host.h"
#include "base/maths.h"
#include "synth/channels.h"

#include <math.h>

enum {
    MAX_PPQ = 32767,
    FINE_PPQ = 15360
};

typedef struct exporter {
    const atc_song *song;
    atc_reporter reporter;
    atc_midi_def def;
    atc_midi_event *events;
    uint32_t used_channels;
    int32_t next_shared;
} exporter;

static int64_t tick_of(const exporter *out, double tick) {
    return (int64_t)floor(tick * out->def.ppq / out->song->ppq + 0.5);
}

static atc_midi_event *add(exporter *out, int32_t track, double tick, atc_message message) {
    atc_midi_event *event = &out->events[out->def.event_count++];
    *event = atc_midi_event_defaults();
    event->track = track;
    event->tick = tick_of(out, tick);
    event->message = message;
    return event;
}

static void add_text(exporter *out, int32_t track, double tick, atc_midi_meta meta,
                     const char *text) {
    atc_midi_event *event = add(out, track, tick, (atc_message){0});
    event->meta = meta;
    event->text = text;
}

static void add_form(exporter *out) {
    const atc_song *song = out->song;
    const atc_song_adaptive *adaptive = song->adaptive;
    for (int32_t i = 0; adaptive != NULL && i < adaptive->section_count; i++) {
        const atc_song_section *section = &adaptive->sections[i];
        add_text(out, 0, section->start, ATC_META_MARKER, section->def.name);
        out->def.length = atc_max64(out->def.length, tick_of(out, section->end));
    }
    for (int32_t i = 0; adaptive != NULL && i < adaptive->marker_count; i++) {
        add_text(out, 0, (double)adaptive->markers[i].tick, ATC_META_CUE,
                 adaptive->markers[i].name);
    }
    if (song->loop.enabled) {
        add_text(out, 0, (double)song->loop.start, ATC_META_MARKER, "loopStart");
        add_text(out, 0, (double)song->loop.end, ATC_META_MARKER, "loopEnd");
    }
}

static int32_t choose_channel(exporter *out, const atc_song_track *track) {
    if (track->channel >= 0) {
        return track->channel;
    }
    if (track->instrument.bank == ATC_DRUM_BANK ||
        atc_same_text(track->instrument.preset, ATC_FM_KIT)) {
        return ATC_DRUM_CHANNEL;
    }
    for (int32_t channel = 0; channel < ATC_MIDI_CHANNELS; channel++) {
        if ((out->used_channels >> channel & 1U) == 0) {
            out->used_channels |= 1U << channel;
            return channel;
        }
    }
    const int32_t turn = out->next_shared++ % (ATC_MIDI_CHANNELS - 1);
    const int32_t channel = turn + (turn >= ATC_DRUM_CHANNEL);
    atc_report_warning(
        &out->reporter, "shared-channel", "choose which tracks share, with \"channel\"",
        "MIDI has too few channels, so \"%s\" shares channel %d", track->name, (int)channel + 1);
    return channel;
}

static int32_t program_of(const atc_song_instrument *instrument) {
    if (instrument->preset == NULL ||
        atc_same_text(atc_fm_preset_for_program(instrument->program), instrument->preset)) {
        return instrument->program;
    }
    for (int32_t program = 0; program < 128; program++) {
        if (atc_same_text(atc_fm_preset_for_program(program), instrument->preset)) {
            return program;
        }
    }
    return instrument->program;
}

// A track that moves the controller itself is left to do so.
static void add_control(exporter *out, int32_t index, const atc_song_track *track, int32_t channel,
                        int32_t controller, double value) {
    const float whole = (float)atc_clamp(round(value), 0, 127);
    bool needed = whole != atc_controller_default(controller);
    for (int32_t i = 0; needed && i < track->event_count; i++) {
        needed =
            track->events[i].type != ATC_MESSAGE_CONTROL || track->events[i].number != controller;
    }
    if (needed) {
        (void)add(out, index, 0, atc_message_make(ATC_MESSAGE_CONTROL, channel, controller, whole));
    }
}

static void add_track(exporter *out, int32_t index, const atc_song_track *track) {
    const int32_t channel = choose_channel(out, track);
    const int32_t bank = track->instrument.bank;
    add_text(out, index, 0, ATC_META_TRACK_NAME, track->name);
    if (bank > 0 && bank < ATC_DRUM_BANK) {
        (void)add(out, index, 0,
                  atc_message_make(ATC_MESSAGE_CONTROL, channel, ATC_CC_BANK, (float)bank));
    }
    (void)add(out, index, 0,
              atc_message_make(ATC_MESSAGE_PROGRAM, channel, program_of(&track->instrument), 0));
    // The gain is the square of the volume, which starts at 100.
    add_control(out, index, track, channel, ATC_CC_VOLUME,
                100 * atc_gain_from_db(track->volume_db / 2));
    add_control(out, index, track, channel, ATC_CC_PAN, 64 + 63 * track->pan);
    for (int32_t i = 0; i < track->event_count; i++) {
        const atc_song_event *from = &track->events[i];
        atc_midi_event *event =
            add(out, index, from->tick,
                atc_message_make((atc_message_type)from->type, channel, from->number, from->value));
        if (from->type == ATC_MESSAGE_NOTE_ON) {
            event->duration = atc_max64(1, tick_of(out, from->end) - event->tick);
        }
    }
}

static void add_tracks(exporter *out) {
    const atc_song *song = out->song;
    for (int32_t i = 0; i < song->track_count; i++) {
        out->used_channels |= song->tracks[i].channel < 0 ? 0 : 1U << song->tracks[i].channel;
    }
    for (int32_t i = 0, written = 0; i < song->track_count; i++) {
        const atc_song_track *track = &song->tracks[i];
        if (track->audio_clip_count > 0) {
            atc_report_warning(&out->reporter, "audio-left-out", "render the song to keep them",
                               "MIDI cannot hold the audio clips of \"%s\"", track->name);
        }
        if (track->event_count > 0) {
            add_track(out, ++written, track);
        }
    }
}

static atc_status save(const exporter *out, const char *path) {
    size_t size = 0;
    const atc_status measured = atc_midi_write(&out->def, NULL, 0, &size);
    if (measured != ATC_BUFFER_TOO_SMALL) {
        return measured;
    }
    void *bytes = atc_allocate_raw(out->def.host, size, 1);
    atc_status status =
        bytes == NULL ? ATC_OUT_OF_MEMORY : atc_midi_write(&out->def, bytes, size, &size);
    status = status == ATC_OK ? atc_atomic_file_save(out->def.host, path, bytes, size) : status;
    atc_release(out->def.host, bytes);
    return status;
}

atc_status atc_song_export_midi(const atc_song *song, const char *path, const atc_host *host) {
    atc_host resolved;
    ATC_TRY(atc_host_resolve(host, &resolved));
    exporter out = {.song = song,
                    .reporter = {.host = &resolved, .file = song->path},
                    .def = atc_midi_def_defaults(),
                    .used_channels = 1U << ATC_DRUM_CHANNEL};
    size_t room = 2;
    if (song->adaptive != NULL) {
        room += (size_t)song->adaptive->section_count + (size_t)song->adaptive->marker_count;
    }
    for (int32_t i = 0; i < song->track_count; i++) {
        room += (size_t)song->tracks[i].event_count + 5;
    }
    out.def.host = &resolved;
    out.def.ppq = song->ppq <= MAX_PPQ ? song->ppq : FINE_PPQ;
    out.def.length = tick_of(&out, song->length);
    out.def.tempo_map = song->maps.tempo;
    out.def.meter_map = song->maps.meter;
    out.def.events = out.events = atc_allocate_raw(&resolved, room, sizeof *out.events);
    atc_status status = ATC_OUT_OF_MEMORY;
    if (out.events != NULL) {
        add_form(&out);
        add_tracks(&out);
        status = save(&out, path);
    }
    atc_release(&resolved, out.events);
    return atc_explain_memory(&resolved, song->path, status);
}
