#include "cli/bounce.h"

#include "audiowrite/atomic_file.h"
#include "cli/event_text.h"
#include "cli/inputs.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct bouncer {
    const atc_bounce *bounce;
    atc_inputs inputs;
    atc_audio_writer *audio; // null for standard output, like events
    atc_atomic_file *events;
    atc_status event_status;
    float peak;
    float chunk[2 * ATC_CHUNK_FRAMES];
    unsigned char raw[sizeof(float[2 * ATC_CHUNK_FRAMES])];
} bouncer;

static bool same_file(const char *a, const char *b, mode_t type) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && (first.st_mode & S_IFMT) == type &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

// Returns the name within the folder.
static const char *split_path(const char *path, char folder[static 4096]) {
    const char *slash = strrchr(path, '/');
    const char *name = slash == NULL ? path : slash + 1;
    (void)snprintf(folder, 4096, "%.*s.", (int)(name - path), path);
    return name;
}

bool atc_same_output(const char *a, const char *b) {
    char folders[2][4096];
    const bool same_name = strcmp(split_path(a, folders[0]), split_path(b, folders[1])) == 0;
    return same_file(a, b, S_IFREG) || (same_name && same_file(folders[0], folders[1], S_IFDIR));
}

bool atc_bounce_codec(const char *path, atc_audio_codec *codec) {
    if (atc_audio_codec_of_path(path, codec)) {
        return true;
    }
    struct stat about;
    *codec = ATC_CODEC_WAV;
    return stat(path, &about) == 0 && (S_ISCHR(about.st_mode) || S_ISFIFO(about.st_mode));
}

static atc_status stdout_failed(void) {
    if (!atc_interrupted()) {
        atc_cli_error(NULL, "", "cannot write to standard output: %s", strerror(errno));
    }
    return ATC_IO_ERROR;
}

static atc_status write_event_text(void *context, const char *text) {
    bouncer *self = context;
    if (self->events != NULL) {
        return atc_atomic_file_write(self->events, text, strlen(text));
    }
    return fputs(text, stdout) >= 0 ? ATC_OK : stdout_failed();
}

static void take_event(void *context, const atc_event *event) {
    bouncer *self = context;
    if (self->bounce->events_path != NULL && self->event_status == ATC_OK) {
        self->event_status = atc_event_write_json(event, write_event_text, self);
    }
}

static atc_status write_raw(bouncer *self, size_t frames) {
    for (size_t i = 0; i < 2 * frames; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &self->chunk[i], sizeof bits);
        for (size_t byte = 0; byte < sizeof bits; byte++) {
            self->raw[sizeof bits * i + byte] = (unsigned char)(bits >> (8 * byte));
        }
    }
    return fwrite(self->raw, 2 * sizeof(float), frames, stdout) == frames ? ATC_OK
                                                                          : stdout_failed();
}

static atc_status write_chunk(bouncer *self, size_t frames) {
    if (self->audio == NULL) {
        return write_raw(self, frames);
    }
    const int64_t clipped = atc_audio_writer_clipped(self->audio);
    ATC_TRY(atc_audio_writer_write(self->audio, self->chunk, (int64_t)frames));
    if (atc_audio_writer_clipped(self->audio) > clipped) {
        for (size_t i = 0; i < 2 * frames; i++) {
            self->peak = fmaxf(self->peak, fabsf(self->chunk[i]));
        }
    }
    return ATC_OK;
}

static atc_status open_outputs(bouncer *self, int32_t sample_rate) {
    const atc_bounce *bounce = self->bounce;
    ATC_TRY(atc_inputs_check(&self->inputs));
    if (!atc_is_standard_stream(bounce->audio_path)) {
        atc_audio_format format = atc_audio_format_defaults(ATC_CODEC_WAV, sample_rate);
        (void)atc_bounce_codec(bounce->audio_path, &format.codec);
        format.samples = bounce->samples;
        ATC_TRY(
            atc_audio_writer_open(&self->inputs.libc, bounce->audio_path, &format, &self->audio));
    }
    if (bounce->events_path != NULL && !atc_is_standard_stream(bounce->events_path)) {
        ATC_TRY(atc_atomic_file_open(&self->inputs.libc, bounce->events_path, &self->events));
    }
    return ATC_OK;
}

static atc_status write_all(bouncer *self, atc_offline_piece *piece, int64_t length,
                            atc_progress *progress) {
    int64_t done = 0;
    for (size_t frames = ATC_CHUNK_FRAMES; frames == ATC_CHUNK_FRAMES && !atc_interrupted();) {
        ATC_TRY(piece->render(piece, self->chunk, &frames, (atc_event_sink){self, take_event}));
        ATC_TRY(self->event_status);
        ATC_TRY(write_chunk(self, frames));
        done += (int64_t)frames;
        if (atc_progress_due(progress)) {
            char time[32];
            atc_format_duration(time, (double)done / piece->sample_rate);
            atc_progress_show(progress, "rendered", time,
                              length > 0 ? (double)done / (double)length : -1);
        }
    }
    return ATC_OK;
}

static atc_status commit(bouncer *self) {
    if (self->audio != NULL) {
        ATC_TRY(atc_audio_writer_finish(self->audio));
    }
    if (self->events != NULL) {
        ATC_TRY(atc_atomic_file_sync(self->events));
    }
    if (atc_interrupted()) {
        return ATC_CLI_FAIL(ATC_IO_ERROR, NULL, "", "interrupted; no file was written");
    }
    if (fflush(stdout) != 0) {
        return stdout_failed();
    }
    atc_audio_writer *audio = self->audio;
    self->audio = NULL;
    if (audio != NULL) {
        const int64_t clipped = atc_audio_writer_clipped(audio);
        ATC_TRY(atc_audio_writer_commit(audio));
        if (clipped > 0) {
            atc_cli_warning(self->bounce->audio_path,
                            "render float WAV, or turn it down with `0 volume DB` in a script, or "
                            "with --gain for a MIDI file",
                            "%" PRId64 " samples clipped, as the music peaks at %+.1f dB", clipped,
                            20 * log10((double)self->peak));
        }
    }
    atc_atomic_file *events = self->events;
    self->events = NULL;
    return events != NULL ? atc_atomic_file_commit(events) : ATC_OK;
}

static atc_status bounce_open_piece(bouncer *self, atc_offline_piece *piece, int64_t length) {
    atc_interrupt_catch();
    ATC_TRY(open_outputs(self, piece->sample_rate));
    atc_progress progress = atc_progress_begin();
    const atc_status status = write_all(self, piece, length, &progress);
    atc_progress_end(&progress);
    return status == ATC_OK ? commit(self) : status;
}

atc_status atc_bounce_piece(const atc_piece_request *request, const atc_bounce *bounce) {
    bouncer *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return ATC_CLI_FAIL(ATC_OUT_OF_MEMORY, NULL, "", "out of memory");
    }
    self->bounce = bounce;
    atc_inputs_begin(&self->inputs, bounce->audio_path, bounce->events_path);
    atc_piece_request watched = *request;
    watched.host = &self->inputs.host;

    atc_offline_piece *piece = NULL;
    atc_status status = atc_file_kind_of(request->path)->open_offline(&watched, &piece);
    if (status == ATC_OK) {
        status = bounce_open_piece(self, piece, atc_requested_length(request, piece->sample_rate));
        piece->close(piece);
    }
    atc_audio_writer_abort(self->audio);
    atc_atomic_file_abort(self->events);
    free(self);
    return status;
}
