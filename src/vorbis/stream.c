#include "vorbis/stream.h"

#include "base/cpu.h"
#include "base/memory.h"
#include "vorbis/packet.h"

enum {
    NO_PAGE = -2 // neither a page nor the one before a page
};

struct atc_vorbis_stream {
    const atc_source *source;
    const atc_vorbis_kernel *kernel;
    atc_vorbis_overlap overlap;
    float *samples;     // the last block
    int64_t start, end; // its frames
    int32_t page;       // the one that it came from
    int32_t offset;     // of the record after it
};

static size_t whole_lines(size_t bytes) {
    return (bytes + ATC_ALIGNMENT - 1) / ATC_ALIGNMENT * ATC_ALIGNMENT;
}

size_t atc_vorbis_stream_bytes(const atc_source *source) {
    const atc_vorbis_format *format = &source->vorbis->format;
    const int32_t floats = 2 * format->bins[1] + format->channels * format->bins[1] / 2;
    return whole_lines(sizeof(atc_vorbis_stream)) + (size_t)floats * sizeof(float);
}

size_t atc_vorbis_scratch_bytes(const atc_source *source) {
    return whole_lines(atc_vorbis_packet_scratch_bytes(source->vorbis));
}

atc_vorbis_stream *atc_vorbis_stream_init(void *memory, const atc_source *source, atc_cpu cpu) {
    atc_vorbis_stream *stream = memory;
    float *samples = (float *)memory + whole_lines(sizeof *stream) / sizeof(float);
    *stream = (atc_vorbis_stream){
        .source = source,
        .kernel = ATC_CPU_PICK(cpu, atc_vorbis_kernel),
        .overlap = {.samples = samples + 2 * source->vorbis->format.bins[1]},
        .samples = samples,
        .page = NO_PAGE,
    };
    return stream;
}

// Decodes the block that holds `frame`. Returns how many packets that took: 0 if there is none.
static int32_t decode_block(atc_vorbis_stream *stream, void *scratch, int32_t page,
                            const uint8_t *data, int64_t frame) {
    const atc_vorbis_setup *setup = stream->source->vorbis;
    const atc_vorbis_page *pages = atc_vorbis_pages(stream->source);
    const int32_t bytes = pages[page].bytes;

    atc_vorbis_packet before = {.is_long = stream->overlap.is_long};
    int32_t offset = stream->offset;
    int64_t start = stream->end;
    bool primed = stream->page == page && frame >= stream->end;
    if (!primed) {
        offset = 0;
        start = stream->source->page_starts[page] - pages[page].lead;
        if (!atc_vorbis_read_record(data, bytes, &offset, &before)) {
            return 0;
        }
        primed = stream->page == page - 1 && stream->offset == pages[page - 1].bytes &&
                 pages[page].shared == offset && before.is_long == stream->overlap.is_long;
    }
    for (atc_vorbis_packet packet; atc_vorbis_read_record(data, bytes, &offset, &packet);) {
        const int32_t *bins = setup->format.bins;
        const int64_t end = start + (bins[before.is_long] + bins[packet.is_long]) / 2;
        if (frame < end) {
            if (!primed) {
                stream->kernel->decode(setup, before, &stream->overlap, scratch, NULL);
            }
            stream->kernel->decode(setup, packet, &stream->overlap, scratch, stream->samples);
            stream->start = start;
            stream->end = end;
            stream->page = page;
            stream->offset = offset;
            return primed ? 1 : 2;
        }
        before = packet;
        start = end;
        primed = false;
    }
    return 0;
}

atc_vorbis_block atc_vorbis_stream_read(atc_vorbis_stream *stream, void *scratch, int32_t page,
                                        const void *data, int64_t frame) {
    int32_t packets = 0;
    if (stream->page != page || frame < stream->start || frame >= stream->end) {
        packets = decode_block(stream, scratch, page, data, frame);
        if (packets == 0) {
            const int32_t frames = stream->source->vorbis->format.bins[1];
            memset(stream->samples, 0, 2 * (size_t)frames * sizeof(float));
            stream->page = NO_PAGE;
            stream->start = frame;
            stream->end = frame + frames;
        }
    }
    const int64_t end = atc_min64(stream->end, atc_source_page_start(stream->source, page + 1));
    return (atc_vorbis_block){stream->samples + 2 * (frame - stream->start), (int32_t)(end - frame),
                              packets};
}
