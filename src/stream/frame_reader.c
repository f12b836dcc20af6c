#include "stream/frame_reader.h"

#include "base/util.h"

atc_status atc_frame_reader_open(atc_frame_reader *reader, const atc_host *host,
                                 const atc_source *source, atc_cpu cpu) {
    *reader = (atc_frame_reader){.source = source, .arena = {.host = host}, .page = -1};
    atc_arena *arena = &reader->arena;
    if (source->kind == ATC_SOURCE_VORBIS) {
        void *memory = atc_arena_allocate_raw(arena, atc_vorbis_stream_bytes(source), 1);
        reader->scratch = atc_arena_allocate_raw(arena, atc_vorbis_scratch_bytes(source), 1);
        if (memory == NULL || reader->scratch == NULL) {
            return ATC_OUT_OF_MEMORY;
        }
        reader->stream = atc_vorbis_stream_init(memory, source, cpu);
    }
    reader->buffer = atc_arena_allocate_raw(arena, ATC_PAGE_BYTES, 1);
    return reader->buffer == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static atc_status fetch_page(atc_frame_reader *reader, int32_t page, bool hurry) {
    const atc_source *source = reader->source;
    reader->page = page;
    if (source->ops->resident_page != NULL) {
        reader->data = source->ops->resident_page(source, page);
        return reader->data == NULL ? ATC_INVALID_DATA : ATC_OK;
    }
    if (!reader->reading) {
        ATC_TRY(source->ops->open_reader(source, &reader->file));
        reader->reading = true;
    }
    reader->data = reader->buffer;
    return source->ops->read_page(source, reader->file, page, hurry, reader->buffer);
}

atc_status atc_frame_reader_read(atc_frame_reader *reader, int64_t from, int64_t to, bool hurry,
                                 float *out) {
    for (int64_t frame = from; frame < to;) {
        const int32_t page = atc_source_page_of(reader->source, frame);
        ATC_TRY(page == reader->page ? ATC_OK : fetch_page(reader, page, hurry));
        atc_vorbis_block block;
        if (reader->stream != NULL) {
            block =
                atc_vorbis_stream_read(reader->stream, reader->scratch, page, reader->data, frame);
        } else {
            const int32_t skipped = (int32_t)(frame % ATC_PCM_PAGE_FRAMES);
            block = (atc_vorbis_block){.samples = (const float *)reader->data + 2 * skipped,
                                       .frames = ATC_PCM_PAGE_FRAMES - skipped};
        }
        const int64_t frames = atc_min64(block.frames, to - frame);
        memcpy(out + 2 * (frame - from), block.samples, (size_t)frames * 2 * sizeof *out);
        frame += frames;
    }
    return ATC_OK;
}

void atc_frame_reader_close(atc_frame_reader *reader) {
    if (reader->reading) {
        reader->source->ops->close_reader(reader->source, reader->file);
    }
    atc_arena_free(&reader->arena);
}

atc_status atc_read_first_frames(const atc_host *host, const atc_source *source, atc_cpu cpu,
                                 int64_t frames, float *out) {
    atc_frame_reader reader;
    atc_status status = atc_frame_reader_open(&reader, host, source, cpu);
    if (status == ATC_OK) {
        status = atc_frame_reader_read(&reader, 0, frames, false, out);
    }
    atc_frame_reader_close(&reader);
    return status;
}
