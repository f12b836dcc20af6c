// What the parts of the MIDI import share.
#ifndef ATC_SONG_IMPORT_H
#define ATC_SONG_IMPORT_H

#include "base/report.h"
#include "song/midi.h"
#include "song/tree.h"

#define ATC_DRUM_CHANNEL 9
#define ATC_LOOP_CONTROLLER 111

// In the order in which they come in as the intensity rises.
typedef enum atc_role {
    ATC_ROLE_HARMONY,
    ATC_ROLE_BASS,
    ATC_ROLE_DRUMS,
    ATC_ROLE_MELODY,
    ATC_ROLE_COUNT,
} atc_role;

extern const char *const atc_role_ids[ATC_ROLE_COUNT];

typedef struct atc_importer {
    const atc_midi_file *file;
    atc_midi_info info;
    atc_reporter reporter;
    const char *bank;             // as the song will name it, or null
    atc_status status;            // the first failure; building goes on regardless
    int64_t last_start, last_end; // of any note
    int64_t loop_controller;      // the tick of the last one, or -1
    bool roles[ATC_ROLE_COUNT];   // that some track has
} atc_importer;

// Adds `value` to an object, or with a null key to a list, and returns it; null on failure. The
// key is not copied.
struct json_object *atc_import_put(atc_importer *importer, struct json_object *parent,
                                   const char *key, struct json_object *value);
void atc_import_number(atc_importer *importer, struct json_object *parent, const char *key,
                       double value);
void atc_import_text(atc_importer *importer, struct json_object *parent, const char *key,
                     const char *text);

// In this order.
void atc_import_tracks(atc_importer *importer, struct json_object *root);
void atc_import_form(atc_importer *importer, struct json_object *root);

// The bar line near a tick of the file, and the end of the last bar once the tracks are read.
int64_t atc_import_bar_line(const atc_importer *importer, int64_t tick, atc_rounding rounding);
int64_t atc_import_end(const atc_importer *importer);

#endif
