// Rendering one stem, and writing its files.
#include "audiofile/reader.h"
#include "bake/job.h"
#include "engine/file_stamp.h"
#include "engine/rendition.h"

#include <math.h>
#include <unistd.h>

enum {
    // Instruments and the encoder each run for long enough to have the caches to themselves.
    CHUNK_FRAMES = 32768,
    TAIL_CHUNK_FRAMES = 4096,
    TAIL_FADES_PER_SECOND = 100,
};

static const float tail_floor = 3.1622777e-5F; // -90 dB

typedef struct stem_render {
    const atc_bake_job *job;
    atc_bake_stem *stem;
    atc_reporter *reporter;
    atc_bake_watch *watch;
    atc_rendition rendition;
    atc_audio_writer *writer;
    float *tail;
    float chunk[2 * CHUNK_FRAMES];
} stem_render;

static atc_status render_chunk(stem_render *self, float *out, int64_t frames) {
    if (atomic_load(&self->watch->stop)) {
        return ATC_IO_ERROR;
    }
    atomic_fetch_add(&self->watch->frames, frames);
    return atc_rendition_render(&self->rendition, out, frames);
}

static atc_status open_file(stem_render *self, const atc_stem_file *file) {
    char path[PATH_MAX];
    atc_bake_path(self->job, file->name, path);
    return atc_audio_writer_open(self->reporter->host, path, &self->job->format, &self->writer);
}

// Layers stay together only if each file decodes to exactly its length, so that is checked.
static atc_status commit_file(stem_render *self, atc_stem_file *file) {
    char path[PATH_MAX];
    atc_bake_path(self->job, file->name, path);
    atc_audio_writer *writer = self->writer;
    self->writer = NULL;
    self->stem->clipped += atc_audio_writer_clipped(writer);
    file->added = access(path, F_OK) != 0;
    ATC_TRY(atc_audio_writer_commit(writer));
    file->bytes = atc_file_stamp_of(path).size;
    atc_audiofile_info info = {0};
    char why[256] = "";
    const atc_status status = atc_audiofile_probe(self->reporter->host, path, &info, why);
    if (status != ATC_OUT_OF_MEMORY && (status != ATC_OK || info.frames != file->frames)) {
        return ATC_FAIL(&((atc_reporter){.host = self->reporter->host, .file = path}), ATC_IO_ERROR,
                        "bad-stem", "bake again, or choose another codec",
                        "the file reads back as %lld frames, not %lld", (long long)info.frames,
                        (long long)file->frames);
    }
    return status;
}

static atc_status render_body(stem_render *self) {
    atc_bake_stem *stem = self->stem;
    const int64_t length = stem->passage.to - stem->passage.from;
    if (stem->body.path != NULL) {
        stem->body.frames = length;
        ATC_TRY(open_file(self, &stem->body));
    }
    for (int64_t done = 0; done < length; done += CHUNK_FRAMES) {
        const int64_t frames = atc_min64(length - done, CHUNK_FRAMES);
        ATC_TRY(render_chunk(self, self->chunk, frames));
        ATC_TRY(self->writer == NULL ? ATC_OK
                                     : atc_audio_writer_write(self->writer, self->chunk, frames));
    }
    return stem->kind == ATC_STEM_LAYER ? commit_file(self, &stem->body) : ATC_OK;
}

// Keeps 10 ms after the last sound, and fades over the last 10 ms that it keeps.
static int64_t trim(float *tail, int64_t rendered, int64_t most, int32_t fade) {
    int64_t samples = 2 * rendered;
    while (samples > 0 && !(fabsf(tail[samples - 1]) > tail_floor)) {
        samples--;
    }
    const int64_t frames = samples == 0 ? 0 : atc_min64((samples + 1) / 2 + fade, most);
    for (int64_t i = atc_max64(0, frames - fade); i < frames; i++) {
        const float gain = (float)(frames - 1 - i) / (float)fade;
        tail[2 * i] *= gain;
        tail[2 * i + 1] *= gain;
    }
    return frames;
}

static atc_status render_tail(stem_render *self) {
    atc_bake_stem *stem = self->stem;
    const int64_t most = self->job->tail_frames;
    self->tail = atc_allocate(self->reporter->host, (size_t)most + 1, sizeof(float[2]));
    if (self->tail == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    int64_t done = 0;
    while (done < most && !atc_rendition_is_over(&self->rendition)) {
        const int64_t frames = atc_min64(most - done, TAIL_CHUNK_FRAMES);
        ATC_TRY(render_chunk(self, self->tail + 2 * done, frames));
        done += frames;
    }
    atomic_fetch_add(&self->watch->frames, most - done);
    const int64_t frames =
        trim(self->tail, done, most, self->job->format.sample_rate / TAIL_FADES_PER_SECOND);
    atc_stem_file *file = stem->kind == ATC_STEM_STINGER ? &stem->body : &stem->tail;
    file->frames += frames;
    if (file->frames == 0) {
        return ATC_OK;
    }
    ATC_TRY(self->writer == NULL ? open_file(self, file) : ATC_OK);
    ATC_TRY(atc_audio_writer_write(self->writer, self->tail, frames));
    return commit_file(self, file);
}

static atc_status render(stem_render *self, atc_rack *rack) {
    atc_bake_stem *stem = self->stem;
    stem->body.frames = stem->tail.frames = 0;
    ATC_TRY(
        atc_rendition_open(&self->rendition, rack, &stem->passage, &stem->cast, self->reporter));
    for (const atc_stem_trail *kept = stem->trails; kept != NULL; kept = kept->next) {
        atc_band_take_trail(self->rendition.band, kept->trail);
    }
    // What can be seen without a note played is reported even by a bake that is stopping.
    ATC_TRY(atc_rendition_render(&self->rendition, self->chunk, 0));
    ATC_TRY(atomic_load(&self->watch->stop) ? ATC_IO_ERROR : render_body(self));
    return render_tail(self);
}

atc_status atc_bake_render_stem(const atc_bake_job *job, atc_rack *rack, atc_bake_stem *stem,
                                atc_reporter *reporter, atc_bake_watch *watch) {
    stem_render *self = atc_allocate(reporter->host, 1, sizeof *self);
    if (self == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    self->job = job;
    self->stem = stem;
    self->reporter = reporter;
    self->watch = watch;
    const atc_status status = render(self, rack);
    atc_audio_writer_abort(self->writer);
    atc_rendition_close(&self->rendition);
    atc_release(reporter->host, self->tail);
    atc_release(reporter->host, self);
    return status;
}
