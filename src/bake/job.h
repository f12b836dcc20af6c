// What the parts of a bake share.
#ifndef ATC_BAKE_JOB_H
#define ATC_BAKE_JOB_H

#include "bake/bake.h"
#include "engine/cast.h"
#include "formats/json.h"
#include "plan/names.h"
#include "song/json_text.h"

#include <stdatomic.h>

#define ATC_HASH_DIGITS 64
#define ATC_NAME_HASH_DIGITS 8

// The key of a stinger's one stem.
#define ATC_MIX_LAYER "mix"

typedef struct atc_stem_file {
    const char *path; // as the manifest gives it; null if this kind of stem has no such file
    const char *name; // its last part
    int64_t frames;   // 0 for a tail that is silent, and so not written
    int64_t bytes;
    bool added; // this bake wrote it where there was none
} atc_stem_file;

typedef enum atc_stem_kind {
    ATC_STEM_LAYER,      // a body and a tail
    ATC_STEM_STINGER,    // a body that runs on into its tail
    ATC_STEM_TAIL_POINT, // a tail alone
} atc_stem_kind;

typedef struct atc_stem_trail {
    const struct atc_stem_trail *next;
    atc_clip_trail trail;
} atc_stem_trail;

typedef struct atc_bake_stem {
    atc_stem_kind kind;
    const char *key; // such as "combat/drums", or "combat@break/drums" at a marker
    const char *layer;
    int32_t marker;      // among its section's, at a tail point
    atc_passage passage; // from its first sound, if that is in the pickup
    atc_cast cast;
    const atc_stem_trail *trails; // of its clips that began before it
    char hash[ATC_HASH_DIGITS + 1];
    atc_stem_file body, tail;
    bool reused;
    int64_t clipped; // samples
} atc_bake_stem;

typedef struct atc_plugin_version {
    struct atc_plugin_version *next;
    const char *plugin; // its format and class id
    char version[ATC_PLUGIN_VERSION_SIZE];
} atc_plugin_version;

typedef struct atc_bake_job {
    const atc_song *song;
    const atc_bake_request *request;
    atc_host host;
    atc_arena arena;
    atc_reporter reporter;
    atc_file_hashes *hashes;
    atc_audio_format format;
    int64_t tail_frames;

    char manifest[PATH_MAX];
    char folder[PATH_MAX];   // of the stems
    const char *folder_name; // its last part

    // The manifest that is there. The root is null without one.
    char *earlier_text;
    struct json_object *earlier;

    atc_song_plan plan;
    bool attached; // the plan has been given the stems
    atc_bake_stem *stems;
    int32_t stem_count;
    size_t stem_capacity;
    // Each track's audio clips, or null. Each section's hashing goes on from the one before.
    atc_clip_trail *trails[ATC_SONG_MAX_TRACKS];
    atc_names files; // those that have sound; twice the stem's index, and 1 more for its tail
    atc_plugin_version *plugins;
    const char **stale; // the names of files that only the earlier manifest lists
    size_t stale_count, stale_capacity;
} atc_bake_job;

// stems.c. Lists the stems, with their hashes and names, and finds those that can be reused.
atc_status atc_bake_list_stems(atc_bake_job *job);

// Where a file of the stems' folder is. Folders are short enough for any name that a bake gives.
void atc_bake_path(const atc_bake_job *job, const char *name, char path[static PATH_MAX]);

// inputs.c. Hashes everything that changes a stem's bytes.
atc_status atc_bake_hash_inputs(atc_bake_job *job, atc_bake_stem *stem);

// manifest.c
atc_status atc_bake_read_earlier(atc_bake_job *job);
struct json_object *atc_bake_recorded(const atc_bake_job *job, const char *table, const char *key);
atc_status atc_bake_find_stale(atc_bake_job *job); // once the stems are there, and before writing
atc_status atc_bake_write_manifest(atc_bake_job *job, atc_text *text);

// render.c. Any thread.
typedef struct atc_bake_watch {
    _Atomic int64_t frames; // rendered, of all stems
    atomic_bool stop;
} atc_bake_watch;

// Once told to stop it fails without a word, though it still reports what cannot play.
atc_status atc_bake_render_stem(const atc_bake_job *job, atc_rack *rack, atc_bake_stem *stem,
                                atc_reporter *reporter, atc_bake_watch *watch);

// workers.c. Renders the stems that are not reused.
atc_status atc_bake_render_stems(atc_bake_job *job, bool *cancelled);

#endif
