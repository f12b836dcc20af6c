// Turns a folder of stems into a manifest, or brings one up to date. docs/import.md has the rules.
#ifndef ATC_IMPORT_IMPORT_H
#define ATC_IMPORT_IMPORT_H

#include "attacca/definition.h"

// What files with a single name, such as Theme_Red.wav, stand for.
typedef enum atc_import_reading {
    ATC_IMPORT_GUESS,
    ATC_IMPORT_AS_LAYERS,
    ATC_IMPORT_AS_SECTIONS,
} atc_import_reading;

// Zero means not given.
typedef struct atc_import_options {
    const atc_host *host; // may be null
    const char *folder;
    const char *manifest; // null for the one that was imported into the folder, or a new one there
    double tempo;
    int32_t numerator, denominator;
    int32_t bars;
    double pickup_beats, tail_seconds;
    atc_import_reading reading;
} atc_import_options;

// Where a fact came from. The earlier of two wins.
typedef enum atc_import_source {
    ATC_FROM_OPTION,
    ATC_FROM_MIDI,
    ATC_FROM_NAME,
    ATC_FROM_ACID,
    ATC_FROM_SMPL,
    ATC_FROM_LOOP_TAGS,
    ATC_FROM_OTHER_SECTIONS,
    ATC_FROM_MANIFEST,
    ATC_FROM_LENGTH,
    ATC_FROM_DECAY,
    ATC_FROM_DEFAULT,
} atc_import_source;

// How a file's end lies against its section's.
typedef enum atc_import_fit {
    ATC_FIT_EXACT,  // on it, or a frame after
    ATC_FIT_PADDED, // a frame before
    ATC_FIT_SHORT,  // earlier still, which is a warning
    ATC_FIT_TAIL,
} atc_import_fit;

typedef struct atc_import_stem {
    const char *path;   // within the folder
    const char *shared; // the name that it has for several sections, such as "AB"; or null
    int32_t layer;      // takes of one layer follow one another
    int32_t revision;   // or 0
    int32_t sample_rate;
    int64_t frames;
    int64_t entry_frames; // of the downbeat, where pickup_beats cannot say it; else 0
    atc_import_fit fit;
    bool spare_frame; // from a DAW that rounds up; played, it would click on the next downbeat
    const struct atc_stem_file *file, *tail; // the tail may be null
} atc_import_stem;

typedef struct atc_import_marker {
    const char *name;
    double beat;
} atc_import_marker;

typedef enum atc_import_role {
    ATC_ROLE_LOOP,
    ATC_ROLE_INTRO,
    ATC_ROLE_ENDING,
    ATC_ROLE_TRANSITION,
    ATC_ROLE_STINGER,
} atc_import_role;

typedef struct atc_import_section {
    const char *id;
    const char *family;    // what A1 and A2, or "Combat Intro" and "Combat", have in common
    const char *then;      // or null
    const char *from, *to; // the families or sections that a transition joins; null for any
    atc_import_role role;
    atc_import_stem *stems;
    int32_t stem_count;

    // Each map has at least one point.
    atc_tempo_point *tempos;
    atc_meter_point *meters;
    atc_import_marker *markers;
    int32_t tempo_count, meter_count, marker_count;
    int32_t bars;          // 0 if it is no whole number of them
    int64_t length_frames; // at the music's rate; 0 if `bars` or the files say it
    double seconds, pickup_beats, pickup_seconds, tail_seconds;
    bool calm;        // by its name, a good place to start
    bool pickup_once; // it is what comes before a loop point
    atc_import_source tempo_source, meter_source, length_source, pickup_source;
} atc_import_section;

typedef struct atc_import_layer {
    const char *id;
    const char *group;      // of alternative mixes; null for a layer that adds to the others
    int32_t mix;            // its number among them
    int32_t rank;           // lower ones enter first
    bool in_music;          // and not in stingers alone
    double enters, reaches; // intensities: it fades in between them, or as a mix plays between them
} atc_import_layer;

typedef struct atc_import_skip {
    const char *path, *reason;
    const char *successor; // the later revision, or null
} atc_import_skip;

typedef enum atc_import_action {
    ATC_CHANGE_ADDED,
    ATC_CHANGE_UPDATED,
    ATC_CHANGE_REMOVED,
    ATC_CHANGE_KEPT,     // as edited by hand
    ATC_CHANGE_LEFT_OUT, // as deleted by hand
} atc_import_action;

typedef struct atc_import_change {
    atc_import_action action;
    const char *place;          // such as "sections[combat].stems.drums"
    const char *before, *after; // short JSON, or null
} atc_import_change;

// Sections and layers are as the folder has them; `changes` say how the manifest differs.
typedef struct atc_import {
    const char *manifest_path, *manifest_text;
    const char *record_path, *record_text; // what the next import tells hand edits from
    const char *midi_path;                 // a MIDI file that was used, or null
    bool existed, unchanged;               // of the manifest
    int32_t sample_rate;
    atc_import_section *sections;
    atc_import_layer *layers;
    atc_import_skip *skips;
    atc_import_change *changes;
    int32_t section_count, layer_count, skip_count, change_count;
} atc_import;

// Reads the folder and any manifest that is there, and writes nothing. Every failure is reported
// to the host, and leaves *import null.
atc_status atc_import_folder(const atc_import_options *options, atc_import **import);

// Writes the manifest and its record, each whole or not at all.
atc_status atc_import_save(const atc_import *import);

// Null is fine.
void atc_import_free(atc_import *import);

// Whether a file counts as a stem, by its ending.
bool atc_import_is_audio(const char *path);

// Reads "3/4". False if it is no time signature.
bool atc_import_parse_meter(const char *text, int32_t *numerator, int32_t *denominator);

#endif
