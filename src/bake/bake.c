// A bake from start to end. Stems are named by content, so new ones harm no manifest: the one step
// that changes what a game would load is the renaming of the manifest.
#include "audiowrite/atomic_file.h"
#include "bake/folder.h"
#include "base/host.h"
#include "formats/words.h"
#include "song/validate.h"

#include <json-c/json.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>

enum {
    MOST_FOLDERS_UP = 16
};

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash == NULL ? path : slash + 1;
}

static int length_without(const char *path, const char *suffix) {
    const size_t length = strlen(path);
    const bool has =
        length > strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
    return (int)(has ? length - strlen(suffix) : length);
}

static bool has_folder(const char *path) {
    char folder[PATH_MAX];
    struct stat about;
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)(last_part(path) - path), path);
    return stat(folder, &about) == 0;
}

static bool place_output(const char *song, int32_t up, const char *output,
                         char path[static PATH_MAX]) {
    static const char climb[] = "../../../../../../../../../../../../../../../../";
    const int length =
        snprintf(path, PATH_MAX, "%.*s%.*s%s", output[0] == '/' ? 0 : (int)(last_part(song) - song),
                 song, output[0] == '/' ? 0 : 3 * up, climb, output);
    for (char *letter = path + atc_max32(0, length - (int)strlen(output));
         length < PATH_MAX && *letter != '\0'; letter++) {
        *letter = (char)(*letter == '\\' ? '/' : *letter);
    }
    return length < PATH_MAX;
}

bool atc_bake_output(const atc_song *song, const atc_bake_request *request,
                     char path[static PATH_MAX]) {
    const char *chosen = song->adaptive == NULL ? NULL : song->adaptive->output;
    if (request->output != NULL) {
        return snprintf(path, PATH_MAX, "%s", request->output) < PATH_MAX;
    }
    if (chosen == NULL || chosen[0] == '\0') {
        const int length =
            atc_min32(length_without(song->path, ".msong"), length_without(song->path, ".mfsong"));
        return snprintf(path, PATH_MAX, "%.*s.mmusic", length, song->path) < PATH_MAX;
    }
    // Like the song's other paths, it may start from a folder above.
    for (int32_t up = 0; up <= MOST_FOLDERS_UP; up++) {
        if (place_output(song->path, up, chosen, path) && has_folder(path)) {
            return true;
        }
    }
    return place_output(song->path, 0, chosen, path);
}

bool atc_bake_stems_folder(const char *manifest, char path[static PATH_MAX]) {
    return snprintf(path, PATH_MAX, "%.*s.stems", length_without(manifest, ".mmusic"), manifest) <
           PATH_MAX - NAME_MAX - 2;
}

static atc_status choose_paths(atc_bake_job *job) {
    if (!atc_bake_output(job->song, job->request, job->manifest) ||
        !atc_bake_stems_folder(job->manifest, job->folder)) {
        return ATC_FAIL(&job->reporter, ATC_LIMIT_EXCEEDED, "long-path", "choose a shorter one",
                        "the manifest's path is too long");
    }
    job->folder_name = last_part(job->folder);
    // The song chooses the path, and must not be able to replace just any file.
    const int length = (int)strlen(job->manifest);
    if (length_without(job->manifest, ".mmusic") == length &&
        length_without(job->manifest, ".mfmusic") == length) {
        return ATC_FAIL(&job->reporter, ATC_INVALID_ARGUMENT, "bad-output", "end it in .mmusic",
                        "\"%s\" is no name for a manifest", job->manifest);
    }
    return ATC_OK;
}

static atc_status begin(atc_bake_job *job) {
    const atc_song *song = job->song;
    job->arena.host = &job->host;
    job->reporter = (atc_reporter){.host = &job->host, .file = song->path};
    if (song->adaptive == NULL) {
        return ATC_FAIL(&job->reporter, ATC_INVALID_DATA, "not-adaptive",
                        "give it sections, or use `attacca render` for its timeline",
                        "the song has no adaptive block, so there is nothing to bake");
    }
    ATC_TRY(choose_paths(job));
    ATC_TRY(atc_song_validate(song, &job->host));
    job->format = atc_audio_format_defaults(job->request->codec, song->render.sample_rate);
    job->format.quality = (float)song->render.quality;
    job->tail_frames = atc_nearest_frame(song->adaptive->tail_seconds, song->render.sample_rate);
    job->hashes =
        job->request->hashes != NULL ? job->request->hashes : atc_file_hashes_create(&job->host);
    return job->hashes != NULL ? ATC_OK : ATC_OUT_OF_MEMORY;
}

static void end(atc_bake_job *job) {
    if (job->request->hashes == NULL) {
        atc_file_hashes_destroy(job->hashes);
    }
    json_object_put(job->earlier);
    atc_release(&job->host, job->earlier_text);
    atc_release(&job->host, job->stems);
    atc_release(&job->host, (void *)job->stale);
    atc_arena_free(&job->arena);
}

// Line ends do not count, since version control may have changed them.
static bool is_as_it_was(const atc_bake_job *job, const atc_text *text) {
    const char *written = text->bytes;
    const char *earlier = job->earlier_text;
    for (; earlier != NULL && *earlier != '\0'; earlier++) {
        if (*earlier != '\r' && *earlier != *written++) {
            return false;
        }
    }
    return earlier != NULL && *written == '\0';
}

// The manifest lists them until they are gone, so one that a game has open is tried again.
static void delete_stale(atc_bake_job *job, atc_text *text, atc_bake_report *report) {
    size_t kept = 0;
    for (size_t i = 0; i < job->stale_count; i++) {
        if (atc_bake_delete(job, job->stale[i])) {
            report->files_deleted++;
        } else {
            job->stale[kept++] = job->stale[i];
        }
    }
    job->stale_count = kept;
    atc_host quiet = job->host;
    quiet.report = NULL;
    // The bake is whole whether or not this shorter list gets written.
    if (report->files_deleted > 0 && atc_bake_write_manifest(job, text) == ATC_OK) {
        (void)atc_atomic_file_save(&quiet, job->manifest, text->bytes, text->size);
    }
}

static atc_status replace_manifest(atc_bake_job *job, atc_text *text) {
    ATC_TRY(atc_bake_find_stale(job));
    ATC_TRY(atc_bake_write_manifest(job, text));
    atc_json_document limits = {.reporter = &job->reporter};
    ATC_TRY(atc_json_check_size(&limits, text->bytes, text->size));
    return is_as_it_was(job, text)
               ? ATC_OK
               : atc_atomic_file_save(&job->host, job->manifest, text->bytes, text->size);
}

static void take_back_stems(const atc_bake_job *job) {
    for (int32_t i = 0; i < 2 * job->stem_count; i++) {
        const atc_stem_file *file = i % 2 == 0 ? &job->stems[i / 2].body : &job->stems[i / 2].tail;
        if (file->added) {
            (void)atc_bake_delete(job, file->name);
        }
    }
}

static void sum_up(atc_bake_job *job, atc_bake_report *report) {
    for (int32_t i = 0; i < job->stem_count; i++) {
        const atc_bake_stem *stem = &job->stems[i];
        const int32_t files = (stem->body.frames > 0) + (stem->tail.frames > 0);
        *(stem->reused ? &report->reused : &report->rendered) += 1;
        report->files += files;
        report->files_written += stem->reused ? 0 : files;
        report->bytes += (uint64_t)(stem->body.bytes + stem->tail.bytes);
        report->seconds +=
            (double)(stem->body.frames + stem->tail.frames) / job->format.sample_rate;
        if (stem->clipped > 0) {
            atc_report_warning(&(atc_reporter){.host = &job->host, .file = job->song->path},
                               "stem-clipped", "turn its tracks or the master down",
                               "%lld samples of \"%s\" were clipped", (long long)stem->clipped,
                               stem->key);
        }
    }
}

static atc_status bake_in_folder(atc_bake_job *job, atc_bake_report *report) {
    ATC_TRY(atc_bake_read_earlier(job));
    ATC_TRY(atc_bake_list_stems(job));
    atc_text text = {.host = &job->host};
    atc_status status = atc_bake_render_stems(job, &report->cancelled);
    status = status == ATC_OK ? replace_manifest(job, &text) : status;
    if (status == ATC_OK) {
        delete_stale(job, &text, report);
        sum_up(job, report);
    } else {
        take_back_stems(job);
    }
    atc_text_free(&text);
    return status;
}

atc_status atc_bake(const atc_song *song, const atc_bake_request *request,
                    atc_bake_report *report) {
    *report = (atc_bake_report){0};
    atc_bake_job job = {.song = song, .request = request};
    ATC_TRY(atc_host_resolve(request->rack.host, &job.host));
    int lock = -1;
    atc_status status = begin(&job);
    status = status == ATC_OK ? atc_bake_enter_folder(&job, &lock, &report->cancelled) : status;
    if (status == ATC_OK) {
        status = bake_in_folder(&job, report);
        atc_bake_leave_folder(&job, lock);
    }
    if (status == ATC_OUT_OF_MEMORY) {
        atc_report_error(&(atc_reporter){.host = &job.host, .file = song->path}, "out-of-memory",
                         "bake with fewer jobs", "memory ran out while baking");
    }
    end(&job);
    return status;
}

bool atc_bake_is_current(const atc_song *song, const atc_bake_request *request) {
    atc_bake_job job = {.song = song, .request = request};
    if (atc_host_resolve(request->rack.host, &job.host) != ATC_OK) {
        return false;
    }
    job.host.report = NULL;
    bool current = begin(&job) == ATC_OK && atc_bake_read_earlier(&job) == ATC_OK &&
                   job.earlier != NULL && atc_bake_list_stems(&job) == ATC_OK;
    for (int32_t i = 0; i < job.stem_count; i++) {
        current &= job.stems[i].reused;
    }
    atc_text text = {.host = &job.host};
    current = current && atc_bake_find_stale(&job) == ATC_OK &&
              atc_bake_write_manifest(&job, &text) == ATC_OK && is_as_it_was(&job, &text);
    atc_text_free(&text);
    end(&job);
    return current;
}
