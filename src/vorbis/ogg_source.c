#include "vorbis/ogg_source.h"

#include "base/cpu.h"
#include "vorbis/ogg_index.h"
#include "vorbis/stream.h"

#include <stdio.h>

typedef struct ogg_source {
    atc_vorbis_source paged;
    const atc_host *host;
    const atc_ogg_span *spans;
} ogg_source;

// One of our pages, as it is put together from the pieces of packets.
typedef struct assembly {
    const atc_vorbis_setup *setup;
    uint8_t *out;
    int32_t wanted, done;        // bytes of whole records
    const atc_vorbis_mode *mode; // of the packet under way; null if it is to be left out
    int32_t size;                // of that packet so far
} assembly;

static void add_piece(assembly *page, const atc_ogg_piece *piece) {
    if (piece->starts) {
        page->mode = atc_ogg_mode(page->setup, piece);
        page->size = 0;
    }
    const int32_t at = page->done + ATC_VORBIS_RECORD_HEADER_BYTES + page->size;
    if (page->mode == NULL || at + piece->size > page->wanted) {
        page->mode = NULL;
        return;
    }
    memcpy(page->out + at, piece->bytes, (size_t)piece->size);
    page->size += piece->size;
    if (piece->ends) {
        atc_vorbis_write_record_header(page->out + page->done, page->size, page->mode->is_long);
        page->done = at + piece->size;
        page->mode = NULL;
    }
}

static atc_status assemble(assembly *page, atc_ogg_reader *reader, const atc_ogg_span *span) {
    atc_ogg_page from;
    ATC_TRY(atc_ogg_next_page(reader, &from));
    if (from.offset != span->offset || from.checksum != span->checksum) {
        return ATC_INVALID_DATA;
    }
    const uint32_t serial = from.serial;
    uint32_t sequence = from.sequence;
    while (from.body != NULL) {
        if (from.serial == serial && from.sequence != sequence++) {
            return ATC_INVALID_DATA;
        }
        for (atc_ogg_piece piece = {0};
             from.serial == serial && atc_ogg_next_piece(&from, &piece);) {
            if (from.offset > span->offset || piece.segment >= span->segment) {
                add_piece(page, &piece);
            }
        }
        ATC_TRY(atc_ogg_next_page(reader, &from));
    }
    return page->done == page->wanted ? ATC_OK : ATC_INVALID_DATA;
}

// The buffer lasts for one call, so that a lane holds nothing between pages but an open file.
static atc_status read_page(const atc_source *source, void *file, int32_t page, bool hurry,
                            void *out) {
    (void)hurry;
    const atc_ogg_span *span = &((const ogg_source *)source)->spans[page];
    assembly records = {source->vorbis, out, .wanted = atc_vorbis_pages(source)[page].bytes};
    if (records.wanted == 0) {
        return ATC_OK;
    }
    atc_ogg_reader reader;
    atc_status status = atc_ogg_open(&reader, file, span->offset, span->end);
    if (status == ATC_OK) {
        status = assemble(&records, &reader, span);
    }
    atc_ogg_close(&reader);
    return status;
}

static atc_status open_reader(const atc_source *source, void **reader) {
    const atc_host *host = ((const ogg_source *)source)->host;
    atc_file *file = atc_allocate(host, 1, sizeof *file);
    const atc_status status =
        file == NULL ? ATC_OUT_OF_MEMORY : atc_file_open(host, source->path, file);
    if (status != ATC_OK) {
        atc_release(host, file);
        return status;
    }
    *reader = file;
    return ATC_OK;
}

static void close_reader(const atc_source *source, void *reader) {
    atc_file_close(reader);
    atc_release(((const ogg_source *)source)->host, reader);
}

static const atc_source_ops ogg_ops = {open_reader, close_reader, read_page, NULL};

// Null if memory runs out.
static atc_source *make_source(atc_arena *arena, const atc_ogg_index *index, const char *path) {
    ogg_source *ogg = atc_arena_allocate(arena, 1, sizeof *ogg);
    int64_t *starts = atc_arena_allocate(arena, index->count, sizeof *starts);
    atc_vorbis_page *pages = atc_arena_allocate(arena, index->count, sizeof *pages);
    atc_ogg_span *spans = atc_arena_allocate(arena, index->count, sizeof *spans);
    const char *kept_path = atc_arena_copy_text(arena, path);
    if (ogg == NULL || starts == NULL || pages == NULL || spans == NULL || kept_path == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < index->count; i++) {
        starts[i] = index->entries[i].start;
        pages[i] = index->entries[i].page;
        spans[i] = index->entries[i].span;
    }
    const atc_source source = {
        .kind = ATC_SOURCE_VORBIS,
        .ops = &ogg_ops,
        .container = ogg,
        .path = kept_path,
        .frames = index->frames,
        .page_count = (int32_t)index->count,
        .file_rate = index->setup->format.rate,
        .file_channels = index->setup->format.channels,
        .vorbis = index->setup,
        .page_starts = starts,
    };
    *ogg = (ogg_source){{source, pages}, arena->host, spans};
    return &ogg->paged.source;
}

static void report_faults(atc_reporter *reporter, const char *path, const atc_ogg_index *index) {
    const double rate = index->setup->format.rate;
    if (index->gaps > 0) {
        atc_report_warning(reporter, "damaged-audio", "export or copy the file again",
                           "\"%s\" is damaged in %d %s, first at %.2f s; what is lost plays as "
                           "silence",
                           path, (int)index->gaps, index->gaps == 1 ? "place" : "places",
                           (double)index->first_gap / rate);
    }
    if (index->truncated) {
        atc_report_warning(reporter, "truncated-audio", "export or copy the file again",
                           "\"%s\" is cut short; the %.2f s that it holds will play", path,
                           (double)index->frames / rate);
    }
    if (index->mixed_chain) {
        atc_report_warning(reporter, "chained-audio", "export it as one Ogg Vorbis stream",
                           "\"%s\" joins streams that were encoded differently; only the first "
                           "%.2f s will play",
                           path, (double)index->frames / rate);
    }
}

atc_status atc_ogg_source_open(atc_music *music, atc_reporter *reporter, const char *path,
                               int32_t sample_rate, const atc_source **source,
                               char why[static 256]) {
    atc_file file;
    ATC_TRY(atc_file_open(&music->host, path, &file));
    const size_t bytes_before = music->arena.bytes;
    atc_ogg_index index;
    atc_status status =
        atc_ogg_scan(&file, &music->arena, &music->vorbis_setups, sample_rate, &index);
    atc_file_close(&file);
    music->table_bytes += music->arena.bytes - bytes_before;
    if (status == ATC_OK) {
        *source = make_source(&music->arena, &index, path);
        status = *source == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
    }
    atc_release(&music->host, index.entries);
    if (status == ATC_OK) {
        music->index_bytes +=
            index.count * (sizeof(int64_t) + sizeof(atc_vorbis_page) + sizeof(atc_ogg_span));
        report_faults(reporter, path, &index);
    } else if (status == ATC_INVALID_DATA) {
        (void)snprintf(why, 256, "its Vorbis headers are damaged");
    }
    return status;
}

static atc_status read_memory(void *context, void *file, uint64_t offset, void *out, size_t bytes) {
    (void)context;
    memcpy(out, *(const uint8_t **)file + offset, bytes);
    return ATC_OK;
}

static void copy_block(atc_vorbis_block block, int32_t channels, float *out) {
    if (channels == 2) {
        memcpy(out, block.samples, 2 * (size_t)block.frames * sizeof(float));
        return;
    }
    for (int32_t i = 0; i < block.frames; i++) {
        out[i] = block.samples[2 * i];
    }
}

static atc_status decode_pages(const atc_source *source, atc_file *file, atc_cpu cpu,
                               atc_arena *arena, float *out) {
    void *memory = atc_arena_allocate_raw(arena, atc_vorbis_stream_bytes(source), 1);
    void *scratch = atc_arena_allocate_raw(arena, atc_vorbis_scratch_bytes(source), 1);
    void *data = atc_arena_allocate_raw(arena, ATC_PAGE_BYTES, 1);
    if (memory == NULL || scratch == NULL || data == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    atc_vorbis_stream *stream = atc_vorbis_stream_init(memory, source, cpu);
    int64_t frame = 0;
    for (int32_t page = 0; page < source->page_count; page++) {
        ATC_TRY(read_page(source, file, page, false, data));
        while (frame < atc_source_page_start(source, page + 1)) {
            const atc_vorbis_block block =
                atc_vorbis_stream_read(stream, scratch, page, data, frame);
            copy_block(block, source->file_channels, out + frame * source->file_channels);
            frame += block.frames;
        }
    }
    return ATC_OK;
}

static atc_status decode_indexed(const atc_ogg_decoder *decoder, atc_file *file,
                                 const atc_ogg_index *index, atc_ogg_audio *audio) {
    const atc_host *host = decoder->arena.host;
    const atc_vorbis_format *format = &index->setup->format;
    atc_cpu cpu = ATC_CPU_BEST;
    ATC_TRY(atc_cpu_resolve(decoder->cpu, &cpu));
    atc_arena arena = {.host = host};
    const atc_source *source = make_source(&arena, index, "");
    float *samples =
        atc_allocate_raw(host, (size_t)index->frames, (size_t)format->channels * sizeof(float));
    const atc_status status = source == NULL || samples == NULL
                                  ? ATC_OUT_OF_MEMORY
                                  : decode_pages(source, file, cpu, &arena, samples);
    atc_arena_free(&arena);
    if (status != ATC_OK) {
        atc_release(host, samples);
        return status;
    }
    *audio = (atc_ogg_audio){samples, index->frames, format->rate, format->channels,
                             index->gaps > 0 || index->truncated || index->mixed_chain};
    return ATC_OK;
}

atc_status atc_ogg_decode(atc_ogg_decoder *decoder, const void *bytes, size_t size,
                          int64_t max_frames, atc_ogg_audio *audio) {
    *audio = (atc_ogg_audio){0};
    atc_host host = *decoder->arena.host;
    host.read_file = read_memory;
    const uint8_t *contents = bytes;
    atc_file file = {&host, &contents, size};
    atc_ogg_index index;
    atc_status status = atc_ogg_scan(&file, &decoder->arena, &decoder->setups, 0, &index);
    if (status == ATC_OK) {
        const bool fits = index.frames <= max_frames && (uint64_t)index.frames <= SIZE_MAX;
        status = fits ? decode_indexed(decoder, &file, &index, audio) : ATC_LIMIT_EXCEEDED;
    }
    atc_release(&host, index.entries);
    return status;
}
