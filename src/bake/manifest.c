// The manifest that a bake finds, and the one that it leaves.
#include "bake/job.h"
#include "base/file.h"
#include "base/random.h"
#include "song/manifest_writer.h"
#include "song/tree.h"

#include <json-c/json.h>
#include <json-c/json_visit.h>
#include <stdio.h>

// ---- The earlier one

static atc_status parse_earlier(atc_bake_job *job, size_t size) {
    atc_host quiet = job->host;
    quiet.report = NULL;
    atc_json_document document = {.arena = &job->arena,
                                  .reporter = &(atc_reporter){.host = &quiet}};
    const atc_status status = atc_json_parse(&document, job->earlier_text, size);
    job->earlier = status == ATC_OK ? json_object_get(document.root) : NULL;
    atc_json_close(&document);
    return status;
}

atc_status atc_bake_read_earlier(atc_bake_job *job) {
    atc_reporter reporter = {.host = &job->host, .file = job->manifest};
    size_t size = 0;
    atc_status status =
        atc_file_load(&job->host, job->manifest, ATC_JSON_MAX_BYTES, &job->earlier_text, &size);
    if (status == ATC_NOT_FOUND || status == ATC_OUT_OF_MEMORY) {
        return status == ATC_NOT_FOUND ? ATC_OK : status;
    }
    if (status != ATC_OK) {
        return ATC_FAIL(&reporter, status, "cannot-read", "choose another output",
                        "the file that is there cannot be read: %s", atc_status_text(status));
    }
    status = parse_earlier(job, size);
    if (status != ATC_OK && status != ATC_OUT_OF_MEMORY) {
        atc_report_warning(&reporter, "damaged-manifest", "delete the stems that are left over",
                           "the manifest that is there is damaged, so everything is baked again");
        return ATC_OK;
    }
    if (job->request->output == NULL &&
        atc_tree_count(atc_tree_field(job->earlier, "sections")) > 0 &&
        atc_tree_field(job->earlier, "bake") == NULL) {
        return ATC_FAIL(&reporter, ATC_INVALID_ARGUMENT, "not-a-bake",
                        "move it away, or name the output yourself",
                        "this manifest was not made by a bake, so it is not replaced");
    }
    return status;
}

struct json_object *atc_bake_recorded(const atc_bake_job *job, const char *table, const char *key) {
    return atc_tree_field(atc_tree_field(atc_tree_field(job->earlier, "bake"), table), key);
}

static const atc_stem_file *file_at(const atc_bake_job *job, int32_t index) {
    return index % 2 == 0 ? &job->stems[index / 2].body : &job->stems[index / 2].tail;
}

static atc_status list_files(atc_bake_job *job) {
    for (int32_t i = 0; i < 2 * job->stem_count; i++) {
        if (file_at(job, i)->frames > 0) {
            ATC_TRY(atc_names_add(&job->files, &job->arena, 0, file_at(job, i)->name, i));
        }
    }
    return ATC_OK;
}

static bool has_hash(const char *name) {
    for (const char *dot = strchr(name, '.'); dot != NULL; dot = strchr(dot + 1, '.')) {
        if (strspn(dot + 1, "0123456789abcdef") == ATC_NAME_HASH_DIGITS &&
            dot[1 + ATC_NAME_HASH_DIGITS] == '.') {
            return true;
        }
    }
    return false;
}

// Null unless the path is one that a bake to this manifest could have written.
static const char *name_of_ours(const atc_bake_job *job, const char *path) {
    const char *slash = path == NULL ? NULL : strrchr(path, '/');
    const size_t length = strlen(job->folder_name);
    if (slash == NULL || (size_t)(slash - path) < length) {
        return NULL;
    }
    const char *folder = slash - length;
    const bool ours =
        strncmp(folder, job->folder_name, length) == 0 && (folder == path || folder[-1] == '/');
    return ours && has_hash(slash + 1) && strlen(slash + 1) <= NAME_MAX ? slash + 1 : NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter): json-c's signature
static int note_path(json_object *value, int flags, json_object *parent, const char *key,
                     size_t *index, void *context) {
    (void)flags, (void)parent, (void)index;
    atc_bake_job *job = context;
    const char *name =
        atc_same_text(key, "path") ? name_of_ours(job, atc_tree_as_text(value)) : NULL;
    if (name == NULL || atc_names_find(&job->files, 0, name) >= 0) {
        return JSON_C_VISIT_RETURN_CONTINUE;
    }
    const char **stale = atc_grow(&job->host, (void *)job->stale, &job->stale_capacity,
                                  job->stale_count + 1, sizeof name);
    if (stale == NULL) {
        return JSON_C_VISIT_RETURN_ERROR;
    }
    job->stale = stale;
    stale[job->stale_count++] = name;
    return JSON_C_VISIT_RETURN_CONTINUE;
}

atc_status atc_bake_find_stale(atc_bake_job *job) {
    ATC_TRY(list_files(job));
    const bool baked = atc_tree_field(job->earlier, "bake") != NULL;
    return !baked || json_c_visit(job->earlier, 0, note_path, job) == 0 ? ATC_OK
                                                                        : ATC_OUT_OF_MEMORY;
}

// ---- The new one

static int64_t frames_of(const void *context, const char *path) {
    const atc_bake_job *job = context;
    return file_at(job, atc_names_find(&job->files, 0, strrchr(path, '/') + 1))->frames;
}

static void write_file_record(atc_json_writer *writer, const atc_stem_file *file) {
    if (file->frames > 0) {
        atc_write_open(writer, file->name, '{', true);
        atc_write_number(writer, "frames", (double)file->frames);
        atc_write_number(writer, "bytes", (double)file->bytes);
        atc_write_close(writer, '}');
    }
}

static void write_stale(const atc_bake_job *job, atc_json_writer *writer) {
    atc_write_open(writer, "stale", '[', false);
    for (size_t i = 0; i < job->stale_count; i++) {
        char path[PATH_MAX];
        atc_bake_path(job, job->stale[i], path);
        atc_write_open(writer, NULL, '{', true);
        atc_write_string(writer, "path", path + (job->folder_name - job->folder));
        atc_write_close(writer, '}');
    }
    atc_write_close(writer, ']');
}

// No date, and nothing of this machine: one song gives one manifest.
static void write_bake(const void *context, atc_json_writer *writer) {
    const atc_bake_job *job = context;
    atc_write_open(writer, "bake", '{', false);
    atc_write_open(writer, "inputs", '{', false);
    for (int32_t i = 0; i < job->stem_count; i++) {
        atc_write_string(writer, job->stems[i].key, job->stems[i].hash);
    }
    atc_write_close(writer, '}');
    atc_write_open(writer, "files", '{', false);
    for (int32_t i = 0; i < job->stem_count; i++) {
        write_file_record(writer, &job->stems[i].body);
        write_file_record(writer, &job->stems[i].tail);
    }
    atc_write_close(writer, '}');
    if (job->plugins != NULL) {
        atc_write_open(writer, "plugins", '{', false);
        for (const atc_plugin_version *used = job->plugins; used != NULL; used = used->next) {
            atc_write_string(writer, used->plugin, used->version);
        }
        atc_write_close(writer, '}');
    }
    if (job->stale_count > 0) {
        write_stale(job, writer);
    }
    atc_write_close(writer, '}');
}

// The stems of a section, and the tails of a marker, lie together in the job's list.
static atc_status attach_stems(atc_bake_job *job) {
    atc_stem_def *defs = atc_arena_allocate(&job->arena, (size_t)job->stem_count, sizeof *defs);
    if (defs == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (const atc_bake_stem *stem = job->stems; stem < job->stems + job->stem_count; stem++) {
        const int32_t index = stem->passage.section;
        atc_section_def *section = &job->plan.sections[index];
        *defs = atc_stem_def_defaults();
        defs->layer = stem->layer;
        defs->path = stem->body.path;
        defs->tail_path = stem->tail.frames > 0 ? stem->tail.path : NULL;
        if (stem->kind != ATC_STEM_TAIL_POINT) {
            defs->entry_frames = section->pickup_beats > 0 ? -stem->passage.from : ATC_UNSET;
            section->stems = section->stem_count++ == 0 ? defs : section->stems;
            defs++;
        } else if (defs->tail_path != NULL) {
            atc_marker_def *marker = &job->plan.markers[index][stem->marker];
            marker->tails = marker->tail_count++ == 0 ? defs : marker->tails;
            defs++;
        }
    }
    job->attached = true;
    return ATC_OK;
}

atc_status atc_bake_write_manifest(atc_bake_job *job, atc_text *text) {
    ATC_TRY(job->attached ? ATC_OK : attach_stems(job));
    const atc_song *song = job->song;
    const char *slash = strrchr(song->path, '/');
    const char *seed = song->uid[0] != '\0' ? song->uid : slash != NULL ? slash + 1 : song->path;
    char uid[32];
    (void)snprintf(uid, sizeof uid, "mus_%012llx",
                   (unsigned long long)(atc_hash_combine(0, atc_hash_text(seed)) >> 16U));
    atc_music_def def = job->plan.def;
    def.uid = atc_tree_text(job->earlier, "uid");
    def.uid = def.uid != NULL ? def.uid : uid;
    const atc_manifest_extras extras = {song->uid[0] != '\0' ? song->uid : NULL, job, frames_of,
                                        write_bake};
    atc_text_cut(text, 0);
    return atc_manifest_write(&def, &extras, text);
}
