#include "packer/packer.h"

#include "audiofile/opener.h"
#include "dsp/resampler.h"
#include "formats/manifest.h"
#include "formats/signature.h"
#include "packer/name_header.h"
#include "packer/stem_store.h"
#include "stream/preload.h"

// A file that the compiler opened.
typedef struct input {
    const atc_source *source;
    const char *name; // in the pack, once it is stored
} input;

typedef struct packer {
    const atc_pack_request *request;
    atc_music *music;
    atc_arena arena;
    atc_reporter reporter;

    atc_audiofile_opener files;
    atc_pack_buffer inputs;
    atc_names paths; // to their inputs

    atc_pack_writer writer;
    atc_stem_store store;
    atc_pack_buffer definition;
    atc_atomic_file *header;
} packer;

static atc_status open_input(void *context, atc_music *music, atc_reporter *reporter,
                             const char *path, int32_t sample_rate, const atc_source **source,
                             char why[static 256]) {
    packer *self = context;
    const atc_source_opener files = atc_audiofile_opener_of(&self->files);
    ATC_TRY(files.open(files.context, music, reporter, path, sample_rate, source, why));
    const int32_t index = (int32_t)(self->inputs.size / sizeof(input));
    atc_pack_buffer_add(&self->inputs, &(input){*source, NULL}, sizeof(input));
    ATC_TRY(self->inputs.status);
    return atc_names_add(&self->paths, &self->arena, 0, path, index);
}

// The music is compiled as a game would load it, so what goes in is what the manifest plays.
static atc_status compile(packer *self, const atc_music_def *def) {
    ATC_TRY(atc_music_compile(self->music, def, NULL, &(atc_source_opener){self, open_input}));
    const int32_t missing = self->music->missing_files;
    if (missing > 0) {
        return ATC_FAIL(&self->reporter, ATC_INVALID_DATA, "incomplete-music",
                        "fix what the warnings name, or take those stems out",
                        "%d audio %s open, so no pack was made", (int)missing,
                        missing == 1 ? "file does not" : "files do not");
    }
    return ATC_OK;
}

static atc_status read_manifest(packer *self, atc_music_def *def) {
    bool is_pack = false;
    ATC_TRY(atc_is_pack(&self->music->host, self->music->path, &is_pack));
    if (is_pack) {
        return ATC_FAIL(&self->reporter, ATC_INVALID_DATA, "not-a-manifest",
                        "give the .mmusic that it was made from", "this is a pack already");
    }
    atc_manifest manifest;
    ATC_TRY(atc_manifest_read(&self->arena, &self->reporter, self->music->path, &manifest));
    if (manifest.partial) {
        return ATC_FAIL(&self->reporter, ATC_UNSUPPORTED, "incomplete-music", "update Attacca",
                        "a pack would lose the parts of format %d that this version does not know",
                        (int)manifest.format);
    }
    *def = manifest.def;
    return ATC_OK;
}

// Converts them as the compiler did. It has not checked those of a stem that it left out.
static atc_status store_samples(packer *self, const atc_samples_def *samples, const char **name) {
    const int32_t rate = self->music->plan.sample_rate;
    const int32_t own = samples->sample_rate == 0 ? rate : samples->sample_rate;
    if (samples->channels < 1 || samples->channels > 2 || samples->frames < 0 ||
        (samples->samples == NULL && samples->frames > 0) || own < ATC_MIN_SAMPLE_RATE ||
        own > ATC_MAX_SAMPLE_RATE) {
        return ATC_OK;
    }
    atc_arena work = {.host = self->arena.host};
    const atc_resampler *resampler = NULL;
    const atc_source *source = NULL;
    atc_status status =
        own == rate ? ATC_OK : atc_resampler_create(&work, own, rate, self->music->cpu, &resampler);
    if (status == ATC_OK) {
        status = atc_source_from_samples(&self->arena, samples, rate, resampler, &source);
    }
    atc_arena_free(&work);
    return status == ATC_OK ? atc_stem_store_add(&self->store, source, name) : status;
}

// Audio that the compiler never asked for cannot play, and is left out.
static atc_status store_audio(void *context, const char *path, const atc_samples_def *samples,
                              const char **name) {
    packer *self = context;
    *name = "";
    if (path == NULL) {
        return store_samples(self, samples, name);
    }
    const int32_t index = atc_names_find(&self->paths, 0, path);
    if (index < 0) {
        return ATC_OK;
    }
    input *file = (input *)(void *)self->inputs.data + index;
    if (file->name == NULL) {
        ATC_TRY(atc_stem_store_add(&self->store, file->source, &file->name));
    }
    *name = file->name;
    return ATC_OK;
}

static atc_status write_chunks(packer *self, atc_music_def def) {
    const atc_pack_request *request = self->request;
    const atc_music *music = self->music;
    self->store = (atc_stem_store){request, &self->writer, &self->arena, &self->reporter,
                                   .report = {.sample_rate = music->plan.sample_rate}};
    for (int32_t i = 0; i < music->source_count; i++) {
        self->store.total_frames += music->sources[i]->frames;
    }
    def.sample_rate = music->plan.sample_rate;
    ATC_TRY(atc_record_write(&self->definition, &atc_music_schema, &def,
                             &(atc_audio_namer){self, store_audio}));
    ATC_TRY(atc_stem_store_finish(&self->store));
    ATC_TRY(
        atc_pack_writer_add_table(&self->writer, ATC_PACK_MUSIC,
                                  (atc_pack_bytes){self->definition.data, self->definition.size}));
    for (int32_t i = 0; i < request->extra_count; i++) {
        ATC_TRY(atc_pack_writer_add_table(&self->writer, request->extras[i].tag,
                                          request->extras[i].bytes));
    }
    return atc_pack_writer_finish(&self->writer);
}

static atc_status pack(packer *self) {
    const atc_pack_request *request = self->request;
    const atc_host *host = &self->music->host;
    atc_music_def def = request->def != NULL ? *request->def : atc_music_def_defaults();
    if (request->def == NULL) {
        ATC_TRY(read_manifest(self, &def));
    }
    ATC_TRY(compile(self, &def));
    if (request->header_path != NULL) {
        ATC_TRY(atc_atomic_file_open(host, request->header_path, &self->header));
        ATC_TRY(atc_write_name_header(self->header, request->header_path, self->music));
        ATC_TRY(atc_atomic_file_sync(self->header));
    }
    ATC_TRY(atc_pack_writer_open(&self->writer, host, request->pack_path));
    ATC_TRY(write_chunks(self, def));
    self->store.report.bytes = self->writer.size;
    if (request->progress != NULL) {
        ATC_TRY(request->progress(request->progress_context, "", 1));
    }
    ATC_TRY(atc_pack_writer_commit(&self->writer));
    atc_atomic_file *header = self->header;
    self->header = NULL;
    return header == NULL ? ATC_OK : atc_atomic_file_commit(header);
}

atc_status atc_pack_music(const atc_pack_request *request, atc_pack_report *report) {
    if (request->pack_path == NULL || (request->def == NULL) == (request->manifest_path == NULL) ||
        !(request->quality >= -1 && request->quality <= 10)) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_music_options options = atc_music_options_defaults();
    options.host = request->host;
    options.cpu = request->cpu;
    atc_music *music = NULL;
    ATC_TRY(atc_music_begin(request->manifest_path, &options, &music));
    const atc_host *host = &music->host;
    packer self = {.request = request,
                   .music = music,
                   .arena = {.host = host},
                   .reporter = {.host = host, .file = music->path},
                   .inputs = {.host = host},
                   .definition = {.host = host}};
    const atc_status status = pack(&self);
    if (status == ATC_OUT_OF_MEMORY) {
        atc_report_error(&self.reporter, "out-of-memory", "free some memory",
                         "memory ran out while packing");
    } else if (status == ATC_OK && report != NULL) {
        *report = self.store.report;
    }
    atc_atomic_file_abort(self.header);
    atc_pack_writer_close(&self.writer);
    atc_stem_store_free(&self.store);
    atc_release(host, self.definition.data);
    atc_release(host, self.inputs.data);
    atc_arena_free(&self.arena);
    atc_music_close(music);
    return status;
}
