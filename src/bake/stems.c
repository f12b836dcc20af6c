// Which stems a song has, what they are called, and which of them are there already.
#include "bake/job.h"
#include "engine/file_stamp.h"
#include "song/tree.h"

#include <stdio.h>

enum {
    MOST_ID_LETTERS = 40 // in a file's name
};

typedef struct safe_id {
    char text[MOST_ID_LETTERS + 1];
} safe_id;

// Fit for any file system. Ids that come out alike are told apart by the hash.
static safe_id make_safe(const char *id) {
    safe_id safe = {"_"};
    for (size_t i = 0; i < MOST_ID_LETTERS && id[i] != '\0'; i++) {
        const bool plain = (id[i] >= 'a' && id[i] <= 'z') || (id[i] >= 'A' && id[i] <= 'Z') ||
                           (id[i] >= '0' && id[i] <= '9') || (id[i] == '-' && i > 0);
        safe.text[i] = (char)(plain ? id[i] : '_');
    }
    return safe;
}

static char *join(atc_arena *arena, const char *const *parts) {
    size_t size = 1;
    for (size_t i = 0; parts[i] != NULL; i++) {
        size += strlen(parts[i]);
    }
    char *joined = atc_arena_allocate(arena, size, 1);
    for (size_t i = 0, at = 0; joined != NULL && parts[i] != NULL; at += strlen(parts[i++])) {
        memcpy(joined + at, parts[i], strlen(parts[i]));
    }
    return joined;
}

#define JOIN(arena, ...) join(arena, (const char *const[]){__VA_ARGS__, NULL})

void atc_bake_path(const atc_bake_job *job, const char *name, char path[static PATH_MAX]) {
    (void)snprintf(path, PATH_MAX, "%.*s/%.*s", PATH_MAX - NAME_MAX - 2, job->folder, NAME_MAX,
                   name);
}

// `marker` is empty but at a tail point.
static atc_status name_files(atc_bake_job *job, atc_bake_stem *stem, const char *section,
                             const char *marker) {
    const bool stinger = stem->kind == ATC_STEM_STINGER;
    char base[4 * sizeof(safe_id)];
    (void)snprintf(base, sizeof base, "%s%s%s%s%s.%.*s", make_safe(section).text,
                   marker[0] == '\0' ? "" : ".at-", marker[0] == '\0' ? "" : make_safe(marker).text,
                   stinger ? "" : ".", stinger ? "" : make_safe(stem->layer).text,
                   ATC_NAME_HASH_DIGITS, stem->hash);
    atc_stem_file *const files[] = {stem->kind == ATC_STEM_TAIL_POINT ? NULL : &stem->body,
                                    stinger ? NULL : &stem->tail};
    for (size_t i = 0; i < ATC_COUNT(files); i++) {
        if (files[i] != NULL) {
            files[i]->path = JOIN(&job->arena, job->folder_name, "/", base, i == 0 ? "" : ".tail",
                                  atc_audio_codec_ending(job->format.codec));
            if (files[i]->path == NULL) {
                return ATC_OUT_OF_MEMORY;
            }
            files[i]->name = files[i]->path + strlen(job->folder_name) + 1;
        }
    }
    return ATC_OK;
}

// A tail that the last bake did not record was silent.
static bool find_file(const atc_bake_job *job, atc_stem_file *file, bool may_be_silent) {
    struct json_object *record =
        file->path == NULL ? NULL : atc_bake_recorded(job, "files", file->name);
    if (record == NULL) {
        return file->path == NULL || may_be_silent;
    }
    char path[PATH_MAX];
    atc_bake_path(job, file->name, path);
    file->frames = (int64_t)atc_clamp(atc_tree_number(record, "frames", 0), 0, (double)ATC_NEVER);
    file->bytes = atc_file_stamp_of(path).size;
    return file->frames > 0 && file->bytes > 0 &&
           (double)file->bytes == atc_tree_number(record, "bytes", 0);
}

static atc_status add_stem(atc_bake_job *job, atc_bake_stem stem, int32_t layer,
                           const char *marker) {
    const int64_t first = atc_cast_stem(&stem.passage, layer, &stem.cast);
    if (first == ATC_NEVER) {
        return ATC_OK;
    }
    const char *section = job->plan.sections[stem.passage.section].id;
    stem.passage.from = atc_min64(first, 0);
    stem.layer = layer == ATC_EVERY_LAYER ? ATC_MIX_LAYER : job->plan.def.layers[layer].id;
    stem.key = JOIN(&job->arena, section, marker[0] == '\0' ? "" : "@", marker, "/", stem.layer);
    if (stem.key == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    ATC_TRY(atc_bake_hash_inputs(job, &stem));
    ATC_TRY(name_files(job, &stem, section, marker));
    stem.reused =
        atc_same_text(atc_tree_as_text(atc_bake_recorded(job, "inputs", stem.key)), stem.hash) &&
        find_file(job, &stem.body, false) && find_file(job, &stem.tail, true);
    atc_bake_stem *stems = atc_grow(&job->host, job->stems, &job->stem_capacity,
                                    (size_t)job->stem_count + 1, sizeof stem);
    if (stems == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    job->stems = stems;
    stems[job->stem_count++] = stem;
    return ATC_OK;
}

static atc_status add_layers(atc_bake_job *job, atc_bake_stem stem, const char *marker) {
    for (int32_t layer = 0; layer < job->plan.def.layer_count; layer++) {
        ATC_TRY(add_stem(job, stem, layer, marker));
    }
    return ATC_OK;
}

static atc_status add_section(atc_bake_job *job, int32_t index) {
    const atc_section_def *section = &job->plan.sections[index];
    atc_bake_stem stem = {.kind = ATC_STEM_LAYER,
                          .passage =
                              atc_section_passage(job->song, index, job->format.sample_rate)};
    if (section->kind == ATC_KIND_STINGER) {
        stem.kind = ATC_STEM_STINGER;
        return add_stem(job, stem, ATC_EVERY_LAYER, "");
    }
    ATC_TRY(add_layers(job, stem, ""));
    stem.kind = ATC_STEM_TAIL_POINT;
    for (stem.marker = 0; stem.marker < section->marker_count; stem.marker++) {
        const atc_marker_def *marker = &section->markers[stem.marker];
        const char *id =
            job->song->adaptive->markers[job->plan.marker_indexes[index][stem.marker]].id;
        char frame[32];
        (void)snprintf(frame, sizeof frame, "%lld", (long long)marker->frame);
        stem.passage.to = marker->frame;
        ATC_TRY(marker->tail_point ? add_layers(job, stem, id[0] != '\0' ? id : frame) : ATC_OK);
    }
    return ATC_OK;
}

atc_status atc_bake_list_stems(atc_bake_job *job) {
    ATC_TRY(atc_song_plan_create(job->song, job->format.sample_rate, &job->arena, &job->plan));
    for (int32_t i = 0; i < job->plan.def.section_count; i++) {
        ATC_TRY(add_section(job, i));
    }
    return ATC_OK;
}
