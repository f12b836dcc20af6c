#include "packer/stem_store.h"

#include "base/crc.h"
#include "packer/page_walk.h"
#include "packer/survey.h"
#include "vorbis/ogg_source.h"
#include "vorbis/page.h"
#include "vorbis/setup.h"

#include <stdio.h>

// One stem on its way in.
typedef struct job {
    atc_stem_store *store;
    atc_pack_stem stem;
    atc_survey survey;
    atc_audio_writer *encoder;
    uint8_t *index;
    int64_t frames_shown;
} job;

typedef atc_status page_handler(job *self, const atc_source *source, int32_t page,
                                atc_pack_bytes bytes);

static atc_status fail_to_read(const job *self, const atc_source *source, atc_status status) {
    if (status != ATC_OK && status != ATC_OUT_OF_MEMORY) {
        atc_report_error(self->store->reporter, "broken-stem", "check the file, or export it again",
                         "\"%s\" cannot be read to its end (%s)", source->path,
                         atc_status_text(status));
    }
    return status;
}

static atc_status show_progress(const job *self) {
    const atc_stem_store *store = self->store;
    const atc_pack_request *request = store->request;
    const double fraction = (double)(store->done_frames + self->frames_shown) /
                            (double)atc_max64(store->total_frames, 1);
    return request->progress == NULL ? ATC_OK
                                     : request->progress(request->progress_context, self->stem.name,
                                                         atc_clamp(fraction, 0, 1));
}

static atc_status visit_pages(job *self, atc_page_walk *walk, page_handler *handle, bool advances) {
    const atc_source *source = walk->source;
    for (int32_t page = 0; source->frames > 0 && page < source->page_count; page++) {
        atc_pack_bytes bytes;
        if (advances) {
            self->frames_shown = atc_max64(self->frames_shown, atc_source_page_start(source, page));
        }
        ATC_TRY(show_progress(self));
        ATC_TRY(fail_to_read(self, source, atc_page_walk_read(walk, page, &bytes)));
        ATC_TRY(handle(self, source, page, bytes));
    }
    return ATC_OK;
}

static atc_status for_each_page(job *self, const atc_source *source, page_handler *handle,
                                bool advances) {
    atc_page_walk walk = {.source = source};
    const atc_status status = visit_pages(self, &walk, handle, advances);
    atc_page_walk_end(&walk);
    return status;
}

static atc_status survey_page(job *self, const atc_source *source, int32_t page,
                              atc_pack_bytes bytes) {
    (void)page;
    atc_survey_add(&self->survey, source, bytes);
    return ATC_OK;
}

static atc_status store_sample_page(job *self, const atc_source *source, int32_t page,
                                    atc_pack_bytes bytes) {
    (void)source;
    uint8_t stored[ATC_PAGE_BYTES + ATC_PACK_CRC_BYTES];
    const size_t size = atc_survey_narrow(&self->survey, bytes, stored);
    atc_put_little(stored + size,
                   atc_crc32(atc_pack_page_seed(self->stem.salt, page), stored, size),
                   ATC_PACK_CRC_BYTES);
    return atc_pack_writer_add(self->store->writer, stored, size + ATC_PACK_CRC_BYTES);
}

static atc_status store_samples(job *self, const atc_source *source) {
    self->stem.codec = self->survey.codec;
    self->stem.channels = self->survey.channels;
    self->stem.salt = self->survey.crc;
    return for_each_page(self, source, store_sample_page, true);
}

static atc_status find_setup(atc_stem_store *store, const atc_vorbis_setup *setup, int32_t *index) {
    const atc_pack_setup *known = (const void *)store->setups.data;
    for (*index = 0; (size_t)*index < store->setups.size / sizeof *known; ++*index) {
        if (atc_vorbis_setup_matches(setup, known[*index].headers.data,
                                     known[*index].headers.size)) {
            return ATC_OK;
        }
    }
    uint8_t *headers = atc_arena_allocate_raw(store->arena, setup->header_bytes, 1);
    if (headers == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    memcpy(headers, setup->headers, setup->header_bytes);
    const atc_pack_setup added = {{headers, setup->header_bytes}};
    atc_pack_buffer_add(&store->setups, &added, sizeof added);
    return store->setups.status;
}

static atc_status store_vorbis_page(job *self, const atc_source *source, int32_t page,
                                    atc_pack_bytes bytes) {
    const atc_vorbis_page *about = &atc_vorbis_pages(source)[page];
    uint8_t *entry = self->index + (size_t)page * ATC_PACK_PAGE_BYTES;
    atc_put_little(entry, (uint64_t)source->page_starts[page], ATC_PACK_PAGE_SIZE);
    atc_put_little(entry + ATC_PACK_PAGE_SIZE, about->bytes, 2);
    atc_put_little(entry + ATC_PACK_PAGE_SHARED, about->shared, 2);
    atc_put_little(entry + ATC_PACK_PAGE_LEAD, about->lead, 2);
    atc_put_little(entry + ATC_PACK_PAGE_CRC, atc_crc32(ATC_PACK_CRC_SEED, bytes.data, bytes.size),
                   4);
    atc_pack_writer *writer = self->store->writer;
    ATC_TRY(atc_pack_writer_add(writer, bytes.data + about->shared, bytes.size - about->shared));
    if (writer->chunk_size - (uint64_t)self->stem.offset >= UINT32_MAX) {
        return ATC_FAIL(self->store->reporter, ATC_LIMIT_EXCEEDED, "too-large",
                        "split it into sections", "\"%s\" comes to more than 4 GiB of Vorbis",
                        self->stem.name);
    }
    return ATC_OK;
}

static atc_status store_vorbis(job *self, const atc_source *source) {
    const size_t count = (size_t)source->page_count;
    self->index = atc_arena_allocate(self->store->arena, count, ATC_PACK_PAGE_BYTES);
    if (self->index == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    self->stem.codec = ATC_PACK_VORBIS;
    self->stem.channels = source->vorbis->format.channels;
    self->stem.index = (atc_pack_bytes){self->index, count * ATC_PACK_PAGE_BYTES};
    ATC_TRY(find_setup(self->store, source->vorbis, &self->stem.setup));
    return for_each_page(self, source, store_vorbis_page, true);
}

static atc_status open_encoded(void *context, const char *path, void **file, uint64_t *bytes) {
    (void)path;
    *file = context;
    *bytes = ((const atc_audio_bytes *)context)->size;
    return ATC_OK;
}

static atc_status read_encoded(void *context, void *file, uint64_t offset, void *out,
                               size_t bytes) {
    (void)context;
    memcpy(out, ((const atc_audio_bytes *)file)->data + offset, bytes);
    return ATC_OK;
}

static void close_encoded(void *context, void *file) {
    (void)context;
    (void)file;
}

// What the encoder made is cut into pages by the code that cuts a composer's Ogg files.
static atc_status store_encoded(job *self, atc_audio_bytes *encoded) {
    atc_host host = *self->store->arena->host;
    host.file_context = encoded;
    host.open_file = open_encoded;
    host.read_file = read_encoded;
    host.close_file = close_encoded;
    atc_music_options options = atc_music_options_defaults();
    options.host = &host;
    atc_music *holder = NULL;
    ATC_TRY(atc_music_begin(NULL, &options, &holder));
    const atc_source *source = NULL;
    char why[256];
    atc_status status =
        atc_ogg_source_open(holder, self->store->reporter, self->stem.name, 0, &source, why);
    if (status == ATC_OK && source->frames == self->stem.frames) {
        status = store_vorbis(self, source);
    } else if (status != ATC_OUT_OF_MEMORY) {
        status = ATC_FAIL(self->store->reporter, ATC_UNSUPPORTED, "encoder-failed",
                          "choose another quality, or keep it as PCM",
                          "\"%s\" could not be encoded as Vorbis", self->stem.name);
    }
    atc_music_close(holder);
    return status;
}

static atc_status encode_page(job *self, const atc_source *source, int32_t page,
                              atc_pack_bytes bytes) {
    (void)source;
    (void)page;
    return atc_audio_writer_write(self->encoder, (const void *)bytes.data,
                                  (int64_t)(bytes.size / (2 * sizeof(float))));
}

static atc_status encode(job *self, const atc_source *source) {
    const atc_host *host = self->store->arena->host;
    atc_audio_format format = atc_audio_format_defaults(ATC_CODEC_VORBIS, self->stem.rate);
    format.quality = self->store->request->quality;
    format.mono = self->survey.channels == 1;
    atc_audio_bytes encoded = {0};
    ATC_TRY(atc_audio_writer_open_memory(host, &encoded, &format, &self->encoder));
    atc_status status = for_each_page(self, source, encode_page, true);
    if (status != ATC_OK) {
        atc_audio_writer_abort(self->encoder);
        return status;
    }
    ATC_TRY(atc_audio_writer_commit(self->encoder));
    status = store_encoded(self, &encoded);
    atc_release(host, encoded.data);
    return status;
}

static atc_status store_audio(job *self, const atc_source *source) {
    atc_stem_store *store = self->store;
    const uint64_t start = store->writer->chunk_size;
    self->stem.offset = (int64_t)start;
    atc_pack_tally *tally = &store->report.encoded;
    if (source->frames == 0 || (store->request->pcm && source->kind != ATC_SOURCE_VORBIS)) {
        tally = &store->report.pcm;
        ATC_TRY(store_samples(self, source));
    } else if (source->kind == ATC_SOURCE_VORBIS) {
        tally = &store->report.copied;
        ATC_TRY(store_vorbis(self, source));
    } else {
        ATC_TRY(encode(self, source));
    }
    tally->stems++;
    tally->frames += source->frames;
    tally->bytes += store->writer->chunk_size - start;
    return ATC_OK;
}

static int32_t stem_count(const atc_stem_store *store) {
    return (int32_t)(store->stems.size / sizeof(atc_pack_stem));
}

// A copy of a file, or another spelling of its path, points at the audio that is there already.
static atc_status store_once(job *self, const atc_source *source) {
    atc_stem_store *store = self->store;
    char digest[40];
    (void)snprintf(digest, sizeof digest, "%x %lld", (unsigned)self->survey.crc,
                   (long long)source->frames);
    const int32_t twin = atc_names_find(&store->contents, 0, digest);
    bool same = false;
    if (twin >= 0) {
        const atc_source *const *sources = (const void *)store->sources.data;
        ATC_TRY(fail_to_read(self, source, atc_same_audio(source, sources[twin], &same)));
    }
    if (same) {
        const char *name = self->stem.name;
        self->stem = ((const atc_pack_stem *)(const void *)store->stems.data)[twin];
        self->stem.name = name;
        store->report.duplicates++;
        return ATC_OK;
    }
    const char *kept = atc_arena_copy_text(store->arena, digest);
    ATC_TRY(kept == NULL
                ? ATC_OUT_OF_MEMORY
                : atc_names_add(&store->contents, store->arena, 0, kept, stem_count(store)));
    return store_audio(self, source);
}

// Folders are left out, as they depend on where the pack was made.
static atc_status choose_name(atc_stem_store *store, const char *path, const char **name) {
    const char *slash = strrchr(path, '/');
    const char *base = slash != NULL ? slash + 1 : path;
    base = base[0] == '\0' ? "samples" : base;
    const size_t size = strlen(base) + 16;
    char *text = atc_arena_allocate(store->arena, size, 1);
    if (text == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    (void)snprintf(text, size, "%s", base);
    for (int32_t number = stem_count(store); atc_names_find(&store->names, 0, text) >= 0;) {
        (void)snprintf(text, size, "%s (%d)", base, (int)++number);
    }
    *name = text;
    return atc_names_add(&store->names, store->arena, 0, text, stem_count(store));
}

atc_status atc_stem_store_add(atc_stem_store *store, const atc_source *source, const char **name) {
    store->stems.host = store->setups.host = store->sources.host = store->arena->host;
    ATC_TRY(choose_name(store, source->path, name));
    job self = {
        .store = store,
        .stem = {.name = *name, .rate = store->report.sample_rate, .frames = source->frames},
        .survey = atc_survey_begin(),
    };
    ATC_TRY(for_each_page(&self, source, survey_page, false));
    ATC_TRY(store_once(&self, source));
    self.stem.source_rate = source->file_rate;
    store->done_frames += source->frames;
    atc_pack_buffer_add(&store->stems, &self.stem, sizeof self.stem);
    atc_pack_buffer_add(&store->sources, (const void *)&source, sizeof(const atc_source *));
    return store->stems.status != ATC_OK ? store->stems.status : store->sources.status;
}

atc_status atc_stem_store_finish(atc_stem_store *store) {
    ATC_TRY(atc_pack_writer_end_chunk(store->writer, ATC_PACK_AUDIO));
    const atc_pack_stems table = {(const void *)store->setups.data, (const void *)store->stems.data,
                                  (int32_t)(store->setups.size / sizeof(atc_pack_setup)),
                                  stem_count(store)};
    atc_pack_buffer bytes = {.host = store->arena->host};
    atc_status status = atc_record_write(&bytes, &atc_stems_schema, &table, NULL);
    if (status == ATC_OK) {
        status = atc_pack_writer_add_table(store->writer, ATC_PACK_STEMS,
                                           (atc_pack_bytes){bytes.data, bytes.size});
    }
    atc_release(bytes.host, bytes.data);
    return status;
}

void atc_stem_store_free(atc_stem_store *store) {
    atc_release(store->stems.host, store->stems.data);
    atc_release(store->setups.host, store->setups.data);
    atc_release(store->sources.host, store->sources.data);
}
