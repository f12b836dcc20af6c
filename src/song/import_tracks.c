// A track for each part: the notes that one MIDI track has on one channel.
#include "song/import.h"

#include "attacca/sampler.h"
#include "midi/file.h"
#include "plan/ranges.h"
#include "song/reader.h"
#include "synth/channels.h"

#include <json-c/json.h>
#include <stdio.h>

const char *const atc_role_ids[ATC_ROLE_COUNT] = {"harmony", "bass", "drums", "melody"};

// General MIDI has eight programs in each.
static const struct {
    const char *name;
    atc_role role;
} families[16] = {
    {"Piano", ATC_ROLE_HARMONY},    {"Mallets", ATC_ROLE_MELODY}, {"Organ", ATC_ROLE_HARMONY},
    {"Guitar", ATC_ROLE_HARMONY},   {"Bass", ATC_ROLE_BASS},      {"Strings", ATC_ROLE_HARMONY},
    {"Ensemble", ATC_ROLE_HARMONY}, {"Brass", ATC_ROLE_MELODY},   {"Reed", ATC_ROLE_MELODY},
    {"Pipe", ATC_ROLE_MELODY},      {"Lead", ATC_ROLE_MELODY},    {"Pad", ATC_ROLE_HARMONY},
    {"Texture", ATC_ROLE_HARMONY},  {"Folk", ATC_ROLE_MELODY},    {"Percussion", ATC_ROLE_DRUMS},
    {"Effects", ATC_ROLE_DRUMS},
};

enum {
    TIMPANI = 47,
    LOW_KEY = 48,
    MAX_VALUES = 490000,
    BATCH_EVENTS = 4096,
    ITEM_SLOTS = 6, // for four fields; json-c would set aside 16, which is most of a note's memory
};

typedef struct part {
    int32_t track, channel;
    int32_t note_count;
    int64_t first_note, key_sum;
    bool own_program; // its MIDI track chooses its sound
    bool program_changes;
    bool drums;            // its channel is a drum channel at its first note
    int32_t bank, program; // at its first note
    json_object *notes, *events;
} part;

typedef struct band {
    atc_importer *importer;
    part parts[ATC_SONG_MAX_TRACKS];
    int32_t count;
    uint16_t notes[ATC_MIDI_MAX_TRACKS], programs[ATC_MIDI_MAX_TRACKS]; // each track's channels
    int32_t values;
} band;

static bool is_channel_message(const atc_midi_event *event) {
    return event->meta == ATC_META_NONE && event->message.type <= ATC_MESSAGE_BEND;
}

static bool is_control(const atc_midi_event *event, int32_t controller) {
    return event->message.type == ATC_MESSAGE_CONTROL && event->message.number == controller;
}

static void find_parts(band *all) {
    atc_importer *importer = all->importer;
    atc_midi_event event;
    for (int32_t i = 0; atc_midi_file_get_event(importer->file, i, &event) == ATC_OK; i++) {
        const uint16_t bit =
            (uint16_t)(is_channel_message(&event) ? 1U << event.message.channel : 0);
        if (bit != 0 && event.message.type == ATC_MESSAGE_NOTE_ON) {
            all->notes[event.track] |= bit;
            importer->last_start = event.tick;
            importer->last_end = atc_max64(importer->last_end, event.tick + event.duration);
        } else if (event.message.type == ATC_MESSAGE_PROGRAM) {
            all->programs[event.track] |= bit;
        } else if (bit != 0 && is_control(&event, ATC_LOOP_CONTROLLER)) {
            importer->loop_controller = event.tick;
        }
    }
    int32_t count = 0;
    for (int32_t i = 0; i < importer->info.track_count * ATC_MIDI_CHANNELS; i++) {
        const int32_t track = i / ATC_MIDI_CHANNELS;
        const int32_t channel = i % ATC_MIDI_CHANNELS;
        if ((all->notes[track] >> channel & 1) != 0 && count++ < ATC_SONG_MAX_TRACKS) {
            all->parts[all->count++] =
                (part){.track = track,
                       .channel = channel,
                       .first_note = INT64_MAX,
                       .own_program = (all->programs[track] >> channel & 1) != 0};
        }
    }
    if (importer->status == ATC_OK) {
        importer->status =
            atc_check_count(&importer->reporter, NULL, count, ATC_SONG_MAX_TRACKS, "parts");
    }
}

// GS, XG and GM2 each have a way to put drums on any channel, or to take them off the tenth.
static void find_drums(band *all) {
    atc_midi_channels channels;
    atc_channels_init(&channels, 0, -1, NULL);
    bool begun[ATC_SONG_MAX_TRACKS] = {false};
    int32_t waiting = all->count;
    atc_midi_event event;
    for (int32_t i = 0;
         waiting > 0 && atc_midi_file_get_event(all->importer->file, i, &event) == ATC_OK; i++) {
        if (event.meta != ATC_META_NONE || !atc_message_tidy(&event.message)) {
            continue;
        }
        atc_channels_apply(&channels, &event.message);
        for (int32_t j = 0; event.message.type == ATC_MESSAGE_NOTE_ON && j < all->count; j++) {
            part *each = &all->parts[j];
            if (!begun[j] && each->track == event.track && each->channel == event.message.channel) {
                each->drums = channels.at[each->channel].drums;
                begun[j] = true;
                waiting--;
            }
        }
    }
}

// A channel's controllers reach all its parts, but not from one that chooses its own sound to
// another: those two were meant for different ports.
static bool reaches(const band *all, const atc_midi_event *event, const part *to) {
    if (event->message.channel != to->channel || event->track == to->track) {
        return event->message.channel == to->channel;
    }
    const bool from_part = (all->notes[event->track] >> to->channel & 1) != 0;
    return event->message.type != ATC_MESSAGE_NOTE_ON && !(from_part && to->own_program);
}

static json_object *add_item(band *all, json_object *list) {
    atc_importer *importer = all->importer;
    if (++all->values > MAX_VALUES && importer->status == ATC_OK) {
        importer->status = ATC_FAIL(&importer->reporter, ATC_LIMIT_EXCEEDED, "limit-exceeded",
                                    "split the file, or thin out its controllers",
                                    "there are more than %d notes and controllers", MAX_VALUES);
    }
    json_object *item = atc_import_put(importer, list, NULL, json_object_new_object());
    if (item != NULL && lh_table_resize(json_object_get_object(item), ITEM_SLOTS) != 0) {
        importer->status = importer->status == ATC_OK ? ATC_OUT_OF_MEMORY : importer->status;
    }
    return item;
}

static void add_note(band *all, part *to, const atc_midi_event *event) {
    json_object *note = add_item(all, to->notes);
    atc_import_number(all->importer, note, "pitch", event->message.number);
    atc_import_number(all->importer, note, "start", (double)event->tick);
    atc_import_number(all->importer, note, "length", (double)atc_max64(event->duration, 1));
    atc_import_number(all->importer, note, "velocity", event->message.value);
    to->first_note = atc_min64(to->first_note, event->tick);
    to->key_sum += event->message.number;
    to->note_count++;
}

static void add_event(band *all, part *to, const atc_midi_event *event) {
    const atc_message *message = &event->message;
    const bool program = message->type == ATC_MESSAGE_PROGRAM;
    if (event->tick <= to->first_note && (program || is_control(event, ATC_CC_BANK))) {
        *(program ? &to->program : &to->bank) = program ? message->number : (int32_t)message->value;
        return;
    }
    const bool fixed_kit = to->drums && all->importer->bank == NULL;
    if (is_control(event, ATC_LOOP_CONTROLLER) || (program && fixed_kit)) {
        return;
    }
    to->program_changes = to->program_changes || (program && message->number != to->program);
    json_object *item = add_item(all, to->events);
    atc_import_text(all->importer, item, "type", atc_song_event_types[message->type]);
    atc_import_number(all->importer, item, "start", (double)event->tick);
    if (message->type == ATC_MESSAGE_CONTROL || message->type == ATC_MESSAGE_KEY_PRESSURE) {
        atc_import_number(all->importer, item,
                          message->type == ATC_MESSAGE_CONTROL ? "controller" : "pitch",
                          message->number);
    }
    atc_import_number(all->importer, item, "value",
                      program ? (float)message->number : message->value);
}

static void deal_batch(band *all, part *to, int32_t first) {
    const atc_midi_file *file = all->importer->file;
    const int32_t end = atc_min32(first + BATCH_EVENTS, file->info.event_count);
    for (int32_t i = first; all->importer->status == ATC_OK && i < end; i++) {
        const atc_midi_event *event = &file->records[i].event;
        if (is_channel_message(event) && event->message.type != ATC_MESSAGE_NOTE_OFF &&
            reaches(all, event, to)) {
            (event->message.type == ATC_MESSAGE_NOTE_ON ? add_note : add_event)(all, to, event);
        }
    }
}

// In batches, so that a part's notes lie together in memory for the passes that follow.
static void deal_events(band *all) {
    for (int32_t first = 0; first < all->importer->info.event_count; first += BATCH_EVENTS) {
        for (int32_t i = 0; i < all->count; i++) {
            deal_batch(all, &all->parts[i], first);
        }
    }
}

static atc_role role_of(const part *from) {
    const atc_role role = families[from->program / 8].role;
    if (from->drums || from->program == TIMPANI || role == ATC_ROLE_DRUMS) {
        return ATC_ROLE_DRUMS;
    }
    return from->key_sum < (int64_t)LOW_KEY * from->note_count ? ATC_ROLE_BASS : role;
}

static void add_instrument(atc_importer *importer, json_object *track, const part *from) {
    json_object *made = atc_import_put(importer, track, "instrument", json_object_new_object());
    atc_import_text(importer, made, "builtin", importer->bank == NULL ? "fm" : "sampler");
    if (importer->bank != NULL) {
        atc_import_text(importer, made, "file", importer->bank);
    } else if (!from->program_changes) {
        atc_import_text(importer, made, "preset",
                        from->drums ? ATC_FM_KIT : atc_fm_preset_for_program(from->program));
    }
    atc_import_number(importer, made, "bank", from->drums ? ATC_DRUM_BANK : from->bank);
    atc_import_number(importer, made, "program", from->program);
}

static void add_track(band *all, json_object *tracks, const part *from) {
    atc_importer *importer = all->importer;
    atc_midi_track source = {.name = ""};
    (void)atc_midi_file_get_track(importer->file, from->track, &source);
    const bool alone = all->notes[from->track] == 1U << from->channel;
    const char *family = from->drums ? "Drums" : families[from->program / 8].name;
    char id[16];
    (void)snprintf(id, sizeof id, "t%d", (int)(from - all->parts) + 1);
    json_object *track = atc_import_put(importer, tracks, NULL, json_object_new_object());
    atc_import_text(importer, track, "id", id);
    atc_import_text(importer, track, "name",
                    alone && source.name[0] != '\0' ? source.name : family);
    atc_import_text(importer, track, "layer", atc_role_ids[role_of(from)]);
    importer->roles[role_of(from)] = true;
    // An export has no SysEx, so there drums and the tenth channel must go together.
    if (from->drums == (from->channel == ATC_DRUM_CHANNEL)) {
        atc_import_number(importer, track, "channel", from->channel + 1);
    }
    add_instrument(importer, track, from);
    json_object *clips = atc_import_put(importer, track, "clips", json_object_new_array());
    json_object *clip = atc_import_put(importer, clips, NULL, json_object_new_object());
    const int64_t last = atc_max64(importer->info.length, importer->last_end);
    atc_import_number(importer, clip, "start", 0);
    atc_import_number(importer, clip, "length", (double)atc_max64(atc_import_end(importer), last));
    (void)atc_import_put(importer, clip, "notes", json_object_get(from->notes));
    if (atc_tree_count(from->events) > 0) {
        (void)atc_import_put(importer, clip, "events", json_object_get(from->events));
    }
}

void atc_import_tracks(atc_importer *importer, json_object *root) {
    band all = {.importer = importer};
    find_parts(&all);
    find_drums(&all);
    for (int32_t i = 0; i < all.count; i++) {
        all.parts[i].notes = json_object_new_array();
        all.parts[i].events = json_object_new_array();
    }
    deal_events(&all);
    json_object *tracks = atc_import_put(importer, root, "tracks", json_object_new_array());
    for (int32_t i = 0; i < all.count; i++) {
        add_track(&all, tracks, &all.parts[i]);
        json_object_put(all.parts[i].notes);
        json_object_put(all.parts[i].events);
    }
}
