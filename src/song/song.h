// A song as it plays: a snapshot of a .msong that never changes, so any thread may read it.
//
// Positions are ticks at the song's own `ppq`. Values are already clamped, and what the playback
// rules ignore is already left out. The document (song/document.h) makes one after each edit.
#ifndef ATC_SONG_SONG_H
#define ATC_SONG_SONG_H

#include "attacca/definition.h"
#include "attacca/instrument.h"
#include "attacca/synth.h"
#include "base/memory.h"

#define ATC_SONG_FORMAT 1
#define ATC_SONG_MAX_TRACKS 256
#define ATC_SONG_MAX_INSERTS 32

// The layer of the tracks that name none.
#define ATC_SONG_MAIN_LAYER "main"

// A note that starts this little ahead of a section, and lies mostly inside it, belongs to it.
#define ATC_SONG_EARLY_SECONDS 0.03

// ---- Instruments and inserts

typedef struct atc_song_plugin {
    const char *format, *class_id, *name, *vendor; // never null
    const char *state;                             // base64, or empty
    const char *owner; // for messages, as in `track "Lead"`; null until the rack names it
} atc_song_plugin;

typedef enum atc_song_instrument_kind {
    ATC_SONG_SILENT = 0, // the track has no instrument
    ATC_SONG_ZZFX,
    ATC_SONG_FM,
    ATC_SONG_SAMPLER,
    ATC_SONG_PLUGIN,
    ATC_SONG_UNSUPPORTED, // kept in the file, but it cannot play
} atc_song_instrument_kind;

typedef struct atc_song_instrument {
    atc_song_instrument_kind kind;
    const char *name; // for messages: the `builtin` id, or the plugin's name
    const char *json; // all of it as written: while this is the same, so is the instrument
    const char *zzfx; // its parameters, as in "zzfx(...[1,,440])"
    // FM has one of these. With neither, the presets stand in for General MIDI's programs.
    const atc_fm_voice *voice;
    const char *preset;
    const char *file;      // the sampler's SF2, SF3 or SFZ file, ready to open
    int32_t bank, program; // that it starts with; bank 128 holds the drum kits
    atc_song_plugin plugin;
} atc_song_instrument;

typedef struct atc_song_setting {
    const char *id;
    double value; // as written: the effect clamps it
} atc_song_setting;

typedef struct atc_song_insert {
    const char *builtin; // null for a plugin; an id that is unknown passes the sound through
    const char *json;    // all of it as written
    const atc_song_setting *settings;
    int32_t setting_count;
    atc_song_plugin plugin;
    const char *side_chain; // a track's may listen to the track with this id; or null
    bool bypass;
} atc_song_insert;

// ---- Tracks

// A whole note, or a controller, program, pressure or bend.
typedef struct atc_song_event {
    double tick, end; // on the song's timeline, swung. Only a note has `end` above `tick`
    float value;      // as in an atc_message
    uint8_t type;     // an atc_message_type; a note is ATC_MESSAGE_NOTE_ON
    uint8_t number;
} atc_song_event;

typedef struct atc_song_clip {
    int64_t start, length; // the length is at least 1
    int32_t index;         // in the track's "clips"
    int32_t note_count;    // that play
    int32_t ignored_count; // notes that do not
    // An audio clip has a file, ready to open.
    const char *file;
    int64_t offset;
    double offset_seconds; // `offset` at the tempo where the clip starts
    double gain_db;
} atc_song_clip;

typedef struct atc_song_audio_clip {
    const atc_song_clip *clip;
    // The latest end in a run of clips from this one on. The run's length is the lowest set bit of
    // this one's index, or 1 for the first, so a search skips ever longer runs.
    int64_t reach;
} atc_song_audio_clip;

typedef struct atc_song_track {
    const char *id, *name; // never null
    int32_t index;         // in "tracks"
    bool audio;            // its kind; each clip plays for what it is, whatever the track's
    bool mute, solo;
    double volume_db, pan;
    float left_gain, right_gain; // volume and pan together
    int32_t layer;               // among adaptive->layers; 0 without an adaptive block
    int32_t channel;             // for MIDI export, from 0; -1 for any
    atc_song_instrument instrument;
    const atc_song_insert *inserts;
    int32_t insert_count;
    const atc_song_clip *clips; // in the file's order
    int32_t clip_count;
    const atc_song_audio_clip *audio_clips; // those that have a file, in order of start
    int32_t audio_clip_count;
    // Those of all its clips, notes cut at their clip's end, in order of tick with notes last.
    // An edit that leaves them alone gives the next snapshot the same pointer.
    const atc_song_event *events;
    int32_t event_count, note_count;
    const struct atc_song_digest *digest; // of the events; never null
} atc_song_track;

static inline int32_t atc_song_clip_run(int32_t index) {
    return index == 0 ? 1 : index & -index;
}

// The index of the first event at or after `tick`, or event_count. Fit for the audio thread.
int32_t atc_song_first_event(const atc_song_track *track, double tick);

// ---- Time

// Points that start at quarter 0 and at bar 1, and the maps made of them. Meter maps count
// ATC_PPQ ticks, whatever the song does.
typedef struct atc_song_maps {
    const atc_tempo_point *tempos;
    const atc_meter_point *meters;
    int32_t tempo_count, meter_count;
    const atc_tempo_map *tempo;
    const atc_meter_map *meter;
} atc_song_maps;

// ---- The adaptive block

typedef struct atc_song_marker {
    const char *id, *name; // never null
    int64_t tick;
    bool exit, tail;
    int32_t section; // -1 if it lies in none
} atc_song_marker;

typedef struct atc_song_section {
    atc_section_def def; // its settings; no length, maps or markers. The id and name are never null
    int32_t index;       // in "sections"
    double start, end;   // its range: bar lines, with at least one bar between
    int64_t written_start, written_end; // before they were rounded to bar lines
    int32_t first_bar, bars;
    // The pickup runs from `pickup` to `downbeat`. A stinger's lies inside its range, from `start`
    // on; any other's lies before it. Early notes make `lead` earlier than `pickup`.
    double lead, pickup, downbeat;
    atc_song_maps maps; // from the downbeat
} atc_song_section;

typedef struct atc_song_adaptive {
    const char *start;  // or null
    const char *output; // the manifest, as written, or null
    double tail_seconds;
    const atc_song_section *sections;
    const int32_t *order; // the sections' indexes, in order of start
    const atc_song_marker *markers;
    const atc_layer_def *layers; // with the main layer first, if a track needs it
    const atc_parameter_def *parameters;
    const atc_curve_def *curves;
    const atc_rule_def *rules;
    int32_t section_count, marker_count, layer_count, parameter_count, curve_count, rule_count;
    bool implicit_main; // layers[0] is not in the file
} atc_song_adaptive;

// ---- The song

typedef struct atc_song {
    const char *path; // never null
    const char *uid;  // or empty
    int32_t format;   // above ATC_SONG_FORMAT, only what is understood is here
    int32_t ppq;
    atc_song_maps maps; // of the timeline; they include the sections' own tempos and signatures
    double length;      // to the end of the last clip
    struct {
        bool enabled; // only if it is not empty
        int64_t start, end;
    } loop;
    struct {
        const char *output; // as written, or null
        int32_t sample_rate;
        double quality, tail_seconds;
        bool seamless_loop, pcm16;
    } render;
    struct {
        double volume_db;
        float gain;
        const atc_song_insert *inserts;
        int32_t insert_count;
    } master;
    const atc_song_track *tracks;
    int32_t track_count;
    bool any_solo;
    const atc_song_adaptive *adaptive; // or null
} atc_song;

// Both copy the host, which may be null, and report to it. On failure *song is null. A song that
// opens may still have problems: see song/validate.h.
atc_status atc_song_open(const char *path, const atc_host *host, const atc_song **song);
atc_status atc_song_parse(const char *path, const char *text, size_t size, const atc_host *host,
                          const atc_song **song);

// Any thread, but the last release frees, so not the audio thread. Null is fine for both.
const atc_song *atc_song_retain(const atc_song *song);
void atc_song_release(const atc_song *song);

// Its index, or -1, also for a null id.
int32_t atc_song_find_track(const atc_song *song, const char *id);

// The nearest frame on the timeline. This and all down to the plan are fit for the audio thread.
int64_t atc_song_frame(const atc_song *song, double tick, int32_t sample_rate);
double atc_song_tick_at(const atc_song *song, int64_t frame, int32_t sample_rate);

// The bar line near a tick, which is held to 0 or more. Any thread.
double atc_song_bar_line(const atc_song *song, double tick, atc_rounding rounding);

// The nearest frame from a section's downbeat, on the section's own grid; negative in its pickup.
int64_t atc_song_section_frame(const atc_song *song, const atc_song_section *section, double tick,
                               int32_t sample_rate);

// How many sections start at or before `tick`.
int32_t atc_song_started_by(const atc_song_adaptive *adaptive, double tick);

// The one section that plays an event, or -1: the one in whose pickup it starts, or that it is
// early for, or else in whose range it starts. So a section's events lie in [lead, end).
int32_t atc_song_owner(const atc_song *song, const atc_song_event *event);

// The same for each of a track's events in turn, without a search. Start `*started` at 0.
int32_t atc_song_next_owner(const atc_song *song, const atc_song_event *event, int32_t *started);

// ---- The plan that live preview and bake share

typedef struct atc_song_plan {
    // Complete but for stems and tails, and fit for atc_music_create. Its sections and layers have
    // the indexes of the adaptive block's; each section has its length_frames, and a pickup_beats
    // that reaches back to `lead`. Each marker has both its frame and its beat.
    atc_music_def def;
    atc_section_def *sections;      // def.sections, for adding stems
    atc_marker_def **markers;       // each section's, in order of tick, for adding tails
    const int32_t **marker_indexes; // likewise: where each is among the adaptive block's
    const int64_t *pickup_frames;   // each section's
} atc_song_plan;

// The song must have an adaptive block. The plan lives in `arena` and points into the song. Fails
// only for lack of memory.
atc_status atc_song_plan_create(const atc_song *song, int32_t sample_rate, atc_arena *arena,
                                atc_song_plan *plan);

#endif
