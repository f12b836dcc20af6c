// What each kind of job does.
#include "cli/kind.h"
#include "editor/jobs.h"
#include "packer/packer.h"
#include "packer/project_packer.h"
#include "song/tree.h"

#include <json-c/json.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

// False once the job is cancelled.
ATC_PRINTF(3, 4)
static bool say(atc_job *job, double fraction, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)pthread_mutex_lock(&job->lock);
    job->fraction = atc_clamp(fraction, 0, 1);
    (void)vsnprintf(job->text, sizeof job->text, format, arguments);
    (void)pthread_mutex_unlock(&job->lock);
    va_end(arguments);
    return !atomic_load(&job->cancelled);
}

static bool baking(void *job, const atc_bake_progress *progress) {
    return say(job, progress->fraction, "Baking %s", progress->stem);
}

static atc_status bake(atc_job *job) {
    atc_bake_request request = atc_bake_request_defaults();
    request.rack = job->rack;
    request.output = job->manifest;
    request.progress = baking;
    request.progress_context = job;
    atc_bake_report report;
    ATC_TRY(atc_bake(job->song, &request, &report));
    job->baked = true;
    (void)say(job, 1, "Baked: %d rendered, %d reused", (int)report.rendered, (int)report.reused);
    return ATC_OK;
}

static bool checking(void *job, const char *section, double fraction) {
    return say(job, fraction, "Checking %s", section);
}

// With `heard_only`, just what listening found.
static atc_status check_file(atc_job *job, const char *path, bool heard_only) {
    const atc_piece_request request = {.path = path, .host = &job->host, .cpu = job->rack.cpu};
    const atc_file_kind *kind = atc_file_kind_of(path);
    atc_check_options options = atc_check_options_defaults();
    options.context = job;
    options.progress = checking;
    atc_findings findings;
    ATC_TRY(atc_findings_init(&findings, &job->host));
    const atc_status status =
        kind->check == NULL ? ATC_OK : kind->check(&request, &options, &findings);
    size_t kept = 0;
    for (size_t i = 0; i < findings.count; i++) {
        if (!heard_only || findings.problems[i].scene != NULL) {
            findings.problems[kept++] = findings.problems[i];
        }
    }
    findings.count = kept;
    atc_collect_findings(job->problems, &findings);
    const bool cancelled = findings.cancelled;
    atc_findings_free(&findings);
    return cancelled ? ATC_IO_ERROR : status;
}

// A song's sound is checked in its bake, if that is up to date.
static atc_status check(atc_job *job) {
    const bool baked = job->manifest[0] != '\0';
    ATC_TRY(check_file(job, job->path, false));
    ATC_TRY(baked ? check_file(job, job->manifest, true) : ATC_OK);
    const int count = atc_tree_count(job->problems);
    (void)say(job, 1, "%d %s%s", count, count == 1 ? "problem" : "problems",
              job->song != NULL && !baked ? "; bake to have the sound checked too" : "");
    return ATC_OK;
}

static atc_status packing(void *job, const char *stem, double fraction) {
    return say(job, fraction, "Packing %s", atc_path_name(stem)) ? ATC_OK : ATC_IO_ERROR;
}

static atc_status pack_project(atc_job *job, uint64_t *bytes) {
    atc_project *project = NULL;
    ATC_TRY(atc_project_open(job->path, &job->host, &project));
    const atc_status status = atc_pack_project(project, job->output, NULL, bytes);
    atc_project_close(project);
    return status;
}

static atc_status pack(atc_job *job) {
    ATC_TRY(job->song == NULL ? ATC_OK : bake(job));
    atc_pack_request request = atc_pack_request_defaults();
    request.host = &job->host;
    request.cpu = job->rack.cpu;
    request.manifest_path = job->song == NULL ? job->path : job->manifest;
    request.pack_path = job->output;
    request.progress_context = job;
    request.progress = packing;
    atc_pack_report report;
    ATC_TRY(atc_path_kind_of(job->path, NULL) == ATC_PATH_ARRANGEMENT
                ? pack_project(job, &report.bytes)
                : atc_pack_music(&request, &report));
    (void)say(job, 1, "Packed %s: %.0f kB", atc_path_name(job->output),
              ceil((double)report.bytes / 1e3));
    return ATC_OK;
}

static void ignore_event(void *context, const atc_event *event) {
    (void)context;
    (void)event;
}

static atc_status write_piece(atc_job *job, atc_offline_piece *piece, atc_audio_writer *writer) {
    const int32_t rate = piece->sample_rate;
    const double length = (double)atc_max64(atc_song_frame(job->song, job->song->length, rate), 1);
    float chunk[2 * ATC_CHUNK_FRAMES];
    size_t frames = ATC_CHUNK_FRAMES;
    for (size_t done = 0; frames == ATC_CHUNK_FRAMES; done += frames) {
        ATC_TRY(say(job, (double)done / length, "Rendering") ? ATC_OK : ATC_IO_ERROR);
        ATC_TRY(piece->render(piece, chunk, &frames, (atc_event_sink){NULL, ignore_event}));
        ATC_TRY(atc_audio_writer_write(writer, chunk, (int64_t)frames));
    }
    (void)say(job, 1, "Rendered %s", atc_path_name(job->output));
    return ATC_OK;
}

static atc_status render(atc_job *job) {
    const atc_piece_request request = {.path = job->path,
                                       .host = &job->host,
                                       .cpu = job->rack.cpu,
                                       .timeline = true,
                                       .seconds = -1,
                                       .frames = -1,
                                       .block = ATC_CHUNK_FRAMES};
    atc_offline_piece *piece = NULL;
    atc_audio_writer *writer = NULL;
    ATC_TRY(atc_file_kind_of(job->path)->open_offline(&request, &piece));
    atc_audio_format format = atc_audio_format_defaults(ATC_CODEC_VORBIS, piece->sample_rate);
    (void)atc_audio_codec_of_path(job->output, &format.codec);
    format.quality = (float)job->song->render.quality;
    format.samples = job->song->render.pcm16 && format.codec != ATC_CODEC_VORBIS
                         ? ATC_SAMPLES_S16
                         : ATC_SAMPLES_DEFAULT;
    atc_status status = atc_audio_writer_open(&job->host, job->output, &format, &writer);
    status = status == ATC_OK ? write_piece(job, piece, writer) : status;
    piece->close(piece);
    if (status != ATC_OK) {
        atc_audio_writer_abort(writer);
        return status;
    }
    return atc_audio_writer_commit(writer);
}

atc_status atc_job_perform(atc_job *job) {
    static atc_status (*const tasks[])(atc_job *) = {bake, check, pack, render};
    return tasks[job->kind](job);
}
