#include "editor/jobs.h"

#include "cli/bounce.h"
#include "cli/kind.h"
#include "editor/editor.h"
#include "editor/routes.h"
#include "song/tree.h"

#include <dirent.h>
#include <json-c/json.h>
#include <stdlib.h>

static const char *const kinds[] = {"bake", "check", "pack", "render"};

static atc_status open_file(void *context, const char *path, void **file, uint64_t *bytes) {
    atc_job *job = context;
    if (strcmp(path, job->path) != 0) {
        return job->quiet.open_file(job->quiet.file_context, path, file, bytes);
    }
    *file = &job->document;
    *bytes = job->document.size;
    return ATC_OK;
}

static atc_status read_file(void *context, void *file, uint64_t offset, void *out, size_t bytes) {
    const atc_job *job = context;
    if (file != &job->document) {
        return job->quiet.read_file(job->quiet.file_context, file, offset, out, bytes);
    }
    memcpy(out, job->document.bytes + offset, bytes);
    return ATC_OK;
}

static void close_file(void *context, void *file) {
    const atc_job *job = context;
    if (file != &job->document) {
        job->quiet.close_file(job->quiet.file_context, file);
    }
}

static void *run(void *context) {
    atc_job *job = context;
    job->status = atc_job_perform(job);
    atomic_store(&job->ended, true);
    return NULL;
}

void atc_job_default_output(const atc_work *work, atc_job_kind kind, char path[static PATH_MAX]) {
    const char *source = kind == ATC_JOB_PACK && work->baked ? work->bake_path : work->path;
    const atc_song *song = atc_work_song(work);
    const char *chosen = kind == ATC_JOB_RENDER && song != NULL ? song->render.output : NULL;
    if (chosen != NULL && chosen[0] != '\0') {
        const int folder = chosen[0] == '/' ? 0 : (int)(atc_path_name(source) - source);
        (void)atc_path_format(path, "%.*s%s", folder, source, chosen);
        return;
    }
    size_t ending = 0;
    (void)atc_path_kind_of(source, &ending);
    (void)atc_path_format(path, "%.*s.%s", (int)(strlen(source) - ending), source,
                          kind == ATC_JOB_PACK ? "mpack" : "ogg");
}

// The bake writes and deletes in this folder, and would follow a link there.
static atc_status check_stems_folder(atc_call *call, const char *manifest) {
    char wanted[PATH_MAX];
    char folder[PATH_MAX];
    char file[PATH_MAX];
    ATC_TRY(atc_bake_stems_folder(manifest, wanted) ? ATC_OK : ATC_LIMIT_EXCEEDED);
    atc_status status = atc_folders_resolve(call->editor->folders, wanted, &call->reporter, folder);
    struct dirent **names = NULL;
    const int count = status == ATC_OK ? scandir(folder, &names, NULL, NULL) : 0;
    for (int i = 0; i < count; i++) {
        if (status == ATC_OK && strcmp(names[i]->d_name, "..") != 0 &&
            atc_path_format(wanted, "%s/%s", folder, names[i]->d_name)) {
            status = atc_folders_resolve(call->editor->folders, wanted, &call->reporter, file);
        }
        free(names[i]);
    }
    free(names);
    return status;
}

static atc_status find_manifest(atc_call *call, atc_job *job) {
    const atc_song *song = atc_work_song(&call->editor->work);
    const bool bakes = job->kind == ATC_JOB_BAKE || (job->kind == ATC_JOB_PACK && song != NULL);
    char wanted[PATH_MAX];
    const atc_bake_request request = atc_bake_request_defaults();
    if (!bakes) {
        const atc_work *work = &call->editor->work;
        (void)atc_path_format(job->manifest, "%s",
                              work->baked && work->bake_is_current ? work->bake_path : "");
        return ATC_OK;
    }
    if (song == NULL) {
        return ATC_REFUSE(call, "wrong-kind", "pack it instead", "only a song is baked");
    }
    ATC_TRY(atc_bake_output(song, &request, wanted) ? ATC_OK : ATC_LIMIT_EXCEEDED);
    ATC_TRY(atc_folders_resolve(call->editor->folders, wanted, &call->reporter, job->manifest));
    return check_stems_folder(call, job->manifest);
}

static bool is_a_clip(const atc_song *song, const char *path) {
    for (int32_t i = 0; song != NULL && i < song->track_count; i++) {
        for (int32_t j = 0; j < song->tracks[i].clip_count; j++) {
            const char *file = song->tracks[i].clips[j].file;
            if (file != NULL && atc_same_output(file, path)) {
                return true;
            }
        }
    }
    return false;
}

static atc_status find_output(atc_call *call, atc_job *job) {
    char wanted[PATH_MAX];
    atc_audio_codec codec = ATC_CODEC_WAV;
    if (job->kind == ATC_JOB_BAKE || job->kind == ATC_JOB_CHECK) {
        (void)atc_path_format(job->output, "%s", job->kind == ATC_JOB_BAKE ? job->manifest : "");
        return ATC_OK;
    }
    if (job->kind == ATC_JOB_RENDER && call->editor->work.kind != ATC_PATH_SONG) {
        return ATC_REFUSE(call, "wrong-kind", "use `attacca render`", "only a song has a timeline");
    }
    atc_job_default_output(&call->editor->work, job->kind, wanted);
    ATC_TRY(atc_call_path(call, "output", wanted, job->output));
    if (is_a_clip(atc_work_song(&call->editor->work), job->output)) {
        return ATC_REFUSE(call, "file-exists", "choose another output",
                          "the song plays \"%s\", so it is not replaced",
                          atc_path_name(job->output));
    }
    const bool packs = job->kind == ATC_JOB_PACK;
    if (packs ? !atc_has_suffix(job->output, ".mpack")
              : !atc_audio_codec_of_path(job->output, &codec)) {
        return ATC_REFUSE(call, "wrong-kind",
                          packs ? "end it in .mpack" : "end it in .wav, .flac or .ogg",
                          "cannot write \"%s\"", atc_path_name(job->output));
    }
    return ATC_OK;
}

static void release(atc_job *job) {
    atc_song_release(job->song);
    atc_text_free(&job->document);
    json_object_put(job->problems);
    (void)pthread_mutex_destroy(&job->lock);
    job->running = false;
}

atc_status atc_route_job(atc_call *call) {
    atc_editor *editor = call->editor;
    atc_job *job = &editor->job;
    atc_json_require(&call->request, "kind");
    const int32_t kind = atc_json_word(&call->request, "kind", ATC_JSON_WORDS(kinds), 0);
    ATC_TRY(atc_call_read(call));
    atc_job_tend(editor);
    if (job->running) {
        return ATC_REFUSE(call, "busy", "wait for it, or cancel it", "a %s is under way",
                          kinds[job->kind]);
    }
    atc_editor_plugins_store(editor);
    atc_work_review(editor);
    *job = (atc_job){.id = job->id, .kind = (atc_job_kind)kind, .quiet = editor->quiet};
    ATC_TRY(find_manifest(call, job));
    ATC_TRY(find_output(call, job));
    (void)atc_path_format(job->path, "%s", call->document_path);
    (void)pthread_mutex_init(&job->lock, NULL);
    job->problems = json_object_new_array();
    job->host = atc_collecting_host(&job->quiet, job->problems);
    job->host.file_context = job;
    job->host.open_file = open_file;
    job->host.read_file = read_file;
    job->host.close_file = close_file;
    job->rack = atc_editor_rack(editor, &job->host);
    job->song = atc_song_retain(atc_work_song(&editor->work));
    job->document.host = &job->quiet;
    atc_document_write(editor->work.document, false, &job->document);
    if (job->document.failed || pthread_create(&job->thread, NULL, run, job) != 0) {
        release(job);
        return ATC_OUT_OF_MEMORY;
    }
    job->running = true;
    atc_put_number(call->reply, "id", ++job->id);
    atc_job_tend(editor);
    return ATC_OK;
}

atc_status atc_route_cancel(atc_call *call) {
    atomic_store(&call->editor->job.cancelled, true);
    return ATC_OK;
}

static json_object *describe(atc_job *job, bool ended) {
    const bool done = ended && job->status == ATC_OK;
    const bool cancelled = ended && !done && atomic_load(&job->cancelled);
    json_object *news = json_object_new_object();
    atc_put_number(news, "id", job->id);
    atc_put_text(news, "kind", kinds[job->kind]);
    atc_put_text(news, "state",
                 !ended      ? "running"
                 : done      ? "done"
                 : cancelled ? "cancelled"
                             : "failed");
    (void)pthread_mutex_lock(&job->lock);
    atc_put_number(news, "fraction", done ? 1 : job->fraction);
    atc_put_text(news, "text", cancelled ? "Cancelled" : job->text);
    (void)pthread_mutex_unlock(&job->lock);
    if (ended && !done && !cancelled) {
        const char *cause = atc_tree_text(atc_first_error(job->problems), "message");
        atc_put_text(news, "text", cause == NULL ? atc_status_text(job->status) : cause);
    }
    atc_put_text(news, "path", done && job->output[0] != '\0' ? job->output : NULL);
    (void)atc_put(news, "problems",
                  ended && !cancelled ? json_object_get(job->problems) : json_object_new_array());
    return news;
}

static void spread_results(atc_editor *editor, const atc_job *job) {
    if (job->baked) {
        editor->work.review_due = 1;
        atc_work_review(editor);
        atc_games_reload(editor, job->manifest);
    }
    if (job->baked && editor->audition.target == ATC_TARGET_BAKED) {
        (void)atc_audition_load_bake(editor, &editor->noticing);
    }
    if (job->kind == ATC_JOB_PACK && job->status == ATC_OK) {
        atc_games_reload(editor, job->output);
    }
}

void atc_job_tend(atc_editor *editor) {
    atc_job *job = &editor->job;
    if (!job->running) {
        return;
    }
    const bool ended = atomic_load(&job->ended);
    json_object *news = describe(job, ended);
    if (ended) {
        (void)pthread_join(job->thread, NULL);
        release(job);
        spread_results(editor, job);
    }
    atc_events_update(&editor->events, "job", &editor->told.job, news);
}

void atc_job_abandon(atc_editor *editor) {
    atc_job *job = &editor->job;
    if (job->running) {
        atomic_store(&job->cancelled, true);
        (void)pthread_join(job->thread, NULL);
        release(job);
    }
    json_object_put(editor->told.job);
    editor->told.job = NULL;
}
