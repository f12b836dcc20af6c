// A packet's place in time is the middle of its block, where the frames that it completes end. An
// Ogg page's granule is that place for the last packet that ends in it. Within an unbroken run of
// packets we count frames ourselves, since some muxers round their granules; a granule places the
// start of a run, and trims the end of a stream.
#include "vorbis/ogg_index.h"

#include <stdlib.h>

enum {
    MAX_PAGE_PACKETS = 255,
    MAX_FRAMES_PER_BYTE = 2048, // the longest block in the shortest packet
};

typedef enum stage {
    FINDING_STREAM,
    READING_HEADERS,
    READING_AUDIO,
    FINISHED,
} stage;

typedef struct packet {
    atc_ogg_span span;
    int32_t size;
    bool is_long;
    bool long_before, long_after; // what a long block says of its neighbours
} packet;

// One logical stream; a chained file has several in turn.
typedef struct chain_link {
    uint32_t serial, next_sequence;
    int64_t base;    // its first frame in the source
    int64_t origin;  // the granule of that frame; negative until it is known
    int64_t granule; // the last one seen
    bool collecting; // the pieces that come are part of a packet that we want
    bool running;    // `last` and `place` are valid
    bool broken;     // audio has been lost since the last run
    bool doubtful;   // this page's packets contradict each other, or are not all audio
    packet partial, last;
    int64_t place;
    int64_t drift; // of the last granule from our own count
} chain_link;

typedef struct scanner {
    const atc_file *file;
    atc_arena *arena;
    const atc_vorbis_setup **setups;
    int32_t rate;
    atc_ogg_index *index;

    stage stage;
    chain_link link;
    uint8_t *headers;
    size_t header_bytes, header_capacity;
    int32_t records; // in the last entry, or 0 if it takes no more
    int32_t packet_count;
    packet packets[MAX_PAGE_PACKETS]; // those that end in this Ogg page
} scanner;

static int32_t frames_between(const scanner *scan, const packet *a, const packet *b) {
    const int32_t *bins = scan->index->setup->format.bins;
    return (bins[a->is_long] + bins[b->is_long]) / 2;
}

static uint16_t record_bytes(const packet *of) {
    return (uint16_t)(ATC_VORBIS_RECORD_HEADER_BYTES + of->size);
}

// Starts an entry that is primed by the last packet, and whose audio starts at that one's place.
static atc_status add_entry(scanner *scan) {
    atc_ogg_index *index = scan->index;
    const chain_link *link = &scan->link;
    atc_ogg_entry *entries = atc_grow(scan->file->host, index->entries, &index->capacity,
                                      index->count + 2, sizeof *entries);
    if (entries == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    index->entries = entries;
    const int64_t start = atc_max64(link->place, index->frames);
    if (index->count == 0 && start > 0) {
        entries[index->count++] = (atc_ogg_entry){0}; // silence, for audio lost at the very start
    }
    const uint16_t primer = record_bytes(&link->last);
    entries[index->count++] = (atc_ogg_entry){
        .start = start,
        .page = {primer, scan->records > 0 ? primer : 0, (uint16_t)(start - link->place)},
        .span = link->last.span,
    };
    scan->records = 1;
    return ATC_OK;
}

static atc_status add_packet(scanner *scan, const packet *next) {
    atc_ogg_index *index = scan->index;
    chain_link *link = &scan->link;
    const int64_t place = link->place + frames_between(scan, &link->last, next);
    if (place > index->frames) {
        if (scan->records == 0 || scan->records == ATC_VORBIS_PAGE_RECORDS ||
            index->entries[index->count - 1].page.bytes + record_bytes(next) > ATC_PAGE_BYTES) {
            ATC_TRY(add_entry(scan));
        }
        atc_ogg_entry *entry = &index->entries[index->count - 1];
        entry->page.bytes += record_bytes(next);
        entry->span.end = next->span.end;
        scan->records++;
        index->frames = place;
    }
    link->last = *next;
    link->place = place;
    return ATC_OK;
}

static void break_run(scanner *scan) {
    if (!scan->link.broken && scan->index->gaps++ == 0) {
        scan->index->first_gap = scan->index->frames;
    }
    scan->link.broken = true;
    scan->link.running = false;
    scan->link.origin = atc_max64(scan->link.origin, 0);
    scan->records = 0;
}

// The source's frame for a granule; negative if there is none, or none that this file could reach.
static int64_t frame_of(const scanner *scan, int64_t granule) {
    const int64_t frame = scan->link.base + granule - atc_max64(scan->link.origin, 0);
    return granule < 0 || frame / MAX_FRAMES_PER_BYTE > (int64_t)scan->file->size ? -1 : frame;
}

// Places the page's first packet, `span` frames before its last. False if that cannot be done.
static bool start_run(scanner *scan, const atc_ogg_page *page, int64_t span) {
    chain_link *link = &scan->link;
    if (link->origin < 0) {
        // A granule that is too small trims the start, unless this page is also the end.
        link->origin = atc_max64(page->granule - span, 0);
        const bool trims = page->granule >= 0 && page->granule < span && !page->is_last;
        link->place = link->base - (trims ? span - page->granule : 0);
    } else if (page->is_last || frame_of(scan, page->granule) < 0) {
        return false; // the last granule may be trimmed by any amount, so it places nothing
    } else {
        link->place = frame_of(scan, page->granule) - span;
    }
    link->last = scan->packets[0];
    link->running = true;
    link->broken = false;
    return true;
}

static bool disagree(const packet *a, const packet *b) {
    return (a->is_long && a->long_after != b->is_long) ||
           (b->is_long && b->long_before != a->is_long);
}

// Whether a damaged packet has thrown out our count, which stands at `counted` after this page.
static bool miscounted(scanner *scan, const atc_ogg_page *page, int64_t counted) {
    chain_link *link = &scan->link;
    const int32_t *bins = scan->index->setup->format.bins;
    const int64_t drift = frame_of(scan, page->granule) - counted;
    if (page->is_last) {
        return link->doubtful && (drift > 0 || drift < -bins[1]);
    }
    // A block of the wrong size may well agree with its neighbours, but it leaves just this drift,
    // all at once or half in each of two pages.
    const bool resized = link->running && llabs(drift) == bins[1] - bins[0] &&
                         (link->drift == 0 || 2 * link->drift == drift);
    if (page->granule >= 0) {
        link->drift = link->running ? drift : 0;
    }
    return drift != 0 && (link->doubtful || (resized && page->granule >= 0));
}

static atc_status place_packets(scanner *scan, const atc_ogg_page *page) {
    chain_link *link = &scan->link;
    const int32_t first = link->running ? 0 : 1;
    int64_t span = 0;
    for (int32_t i = first; i < scan->packet_count; i++) {
        const packet *before = i == 0 ? &link->last : &scan->packets[i - 1];
        span += frames_between(scan, before, &scan->packets[i]);
        link->doubtful = link->doubtful || disagree(before, &scan->packets[i]);
    }
    if (miscounted(scan, page, (link->running ? link->place : link->base) + span)) {
        break_run(scan);
        return ATC_OK;
    }
    if (!link->running && (scan->packet_count == 0 || !start_run(scan, page, span))) {
        return ATC_OK;
    }
    for (int32_t i = first; i < scan->packet_count; i++) {
        ATC_TRY(add_packet(scan, &scan->packets[i]));
    }
    return ATC_OK;
}

static atc_status take_audio(scanner *scan, const atc_ogg_page *page, const atc_ogg_piece *piece) {
    const atc_vorbis_setup *setup = scan->index->setup;
    chain_link *link = &scan->link;
    if (piece->starts) {
        const atc_vorbis_mode *mode = atc_ogg_mode(setup, piece);
        link->doubtful = link->doubtful || link->collecting || mode == NULL;
        link->collecting = mode != NULL;
        if (mode != NULL) {
            const uint32_t start = piece->bytes[0] | (piece->size > 1 ? piece->bytes[1] * 256U : 0);
            const uint32_t neighbours = start >> (1 + setup->mode_bits);
            link->partial = (packet){.span = {page->offset, 0, page->checksum, piece->segment},
                                     .is_long = mode->is_long,
                                     .long_before = (neighbours & 1U) != 0,
                                     .long_after = (neighbours & 2U) != 0};
        }
    }
    if (!link->collecting) {
        return ATC_OK;
    }
    link->partial.size += piece->size;
    link->partial.span.end = page->end;
    if (piece->ends) {
        scan->packets[scan->packet_count++] = link->partial;
        link->collecting = false;
    }
    return link->partial.size > ATC_VORBIS_MAX_PACKET_BYTES ? ATC_UNSUPPORTED : ATC_OK;
}

static atc_status keep_header(scanner *scan, const uint8_t *bytes, size_t size) {
    if (scan->header_bytes + size > ATC_VORBIS_MAX_HEADER_BYTES) {
        return ATC_UNSUPPORTED;
    }
    uint8_t *headers = atc_grow(scan->file->host, scan->headers, &scan->header_capacity,
                                scan->header_bytes + size, 1);
    if (headers == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    memcpy(headers + scan->header_bytes, bytes, size);
    scan->headers = headers;
    scan->header_bytes += size;
    return ATC_OK;
}

// The comment packet is passed over, however large or damaged it is.
static atc_status take_header(scanner *scan, const atc_ogg_piece *piece) {
    atc_ogg_index *index = scan->index;
    if (piece->starts) {
        scan->link.collecting = piece->size > 0 && piece->bytes[0] == 5;
        scan->header_bytes = ATC_VORBIS_IDENTIFICATION_BYTES;
    }
    if (!scan->link.collecting) {
        return ATC_OK;
    }
    ATC_TRY(keep_header(scan, piece->bytes, (size_t)piece->size));
    if (!piece->ends) {
        return ATC_OK;
    }
    scan->link.collecting = false;
    if (index->setup == NULL) {
        ATC_TRY(atc_vorbis_setup_share(scan->arena, scan->setups, scan->headers, scan->header_bytes,
                                       &index->setup));
    }
    index->mixed_chain = !atc_vorbis_setup_matches(index->setup, scan->headers, scan->header_bytes);
    scan->stage = index->mixed_chain ? FINISHED : READING_AUDIO;
    return ATC_OK;
}

static void end_link(scanner *scan, bool whole) {
    atc_ogg_index *index = scan->index;
    const int64_t stated = frame_of(scan, scan->link.granule);
    if (stated >= scan->link.base && (stated < index->frames || scan->link.broken)) {
        index->frames = stated;
    }
    while (index->count > 0 && index->entries[index->count - 1].start >= index->frames) {
        index->count--;
    }
    index->truncated = index->truncated || !whole;
    scan->records = 0;
    scan->stage = FINDING_STREAM;
}

static atc_status begin_link(scanner *scan, const atc_ogg_page *page) {
    atc_vorbis_format format;
    if (page->segment_count == 0 || page->lacing[0] < ATC_VORBIS_IDENTIFICATION_BYTES ||
        atc_vorbis_identify(page->body, &format) != ATC_OK) {
        return ATC_OK; // some other kind of stream
    }
    if (scan->stage == READING_AUDIO) {
        end_link(scan, false);
    }
    const bool wanted = format.channels <= 2 && (scan->rate == 0 || format.rate == scan->rate);
    if (!wanted && scan->index->setup == NULL) {
        return ATC_UNSUPPORTED;
    }
    scan->stage = READING_HEADERS;
    scan->link = (chain_link){.serial = page->serial,
                              .next_sequence = page->sequence,
                              .base = scan->index->frames,
                              .origin = -1,
                              .granule = -1};
    scan->header_bytes = 0;
    return keep_header(scan, page->body, ATC_VORBIS_IDENTIFICATION_BYTES);
}

static atc_status take_page(scanner *scan, const atc_ogg_page *page) {
    chain_link *link = &scan->link;
    if (page->sequence != link->next_sequence) {
        link->collecting = false;
        if (scan->stage == READING_AUDIO) {
            break_run(scan);
        }
    }
    link->next_sequence = page->sequence + 1;
    link->doubtful = false;
    scan->packet_count = 0;
    for (atc_ogg_piece piece = {0}; scan->stage != FINISHED && atc_ogg_next_piece(page, &piece);) {
        ATC_TRY(scan->stage == READING_HEADERS ? take_header(scan, &piece)
                                               : take_audio(scan, page, &piece));
    }
    if (scan->stage != READING_AUDIO) {
        return ATC_OK;
    }
    ATC_TRY(place_packets(scan, page));
    if (page->granule >= 0 && (scan->packet_count > 0 || link->doubtful)) {
        link->granule = page->granule;
    }
    if (page->is_last) {
        end_link(scan, true);
    }
    return ATC_OK;
}

static atc_status scan_pages(scanner *scan, atc_ogg_reader *reader) {
    while (scan->stage != FINISHED) {
        atc_ogg_page page;
        ATC_TRY(atc_ogg_next_page(reader, &page));
        if (page.body == NULL) {
            break;
        }
        if (page.is_first && scan->stage != READING_HEADERS) {
            ATC_TRY(begin_link(scan, &page));
        }
        if (scan->stage != FINDING_STREAM && page.serial == scan->link.serial) {
            ATC_TRY(take_page(scan, &page));
        } else if (scan->stage == FINDING_STREAM && !page.is_first && scan->index->setup == NULL) {
            break; // every stream has introduced itself, and none is Vorbis
        }
    }
    if (scan->stage == READING_AUDIO) {
        end_link(scan, false);
    }
    if (scan->index->setup == NULL) {
        return scan->stage == FINDING_STREAM ? ATC_UNSUPPORTED : ATC_INVALID_DATA;
    }
    if (scan->index->count == 0) {
        scan->index->frames = 0;
    }
    return ATC_OK;
}

atc_status atc_ogg_scan(const atc_file *file, atc_arena *arena, const atc_vorbis_setup **setups,
                        int32_t rate, atc_ogg_index *index) {
    *index = (atc_ogg_index){0};
    uint64_t start = 0;
    ATC_TRY(atc_ogg_find_start(file, &start));
    scanner scan = {.file = file, .arena = arena, .setups = setups, .rate = rate, .index = index};
    atc_ogg_reader reader;
    atc_status status = atc_ogg_open(&reader, file, start, file->size);
    if (status == ATC_OK) {
        status = scan_pages(&scan, &reader);
    }
    atc_ogg_close(&reader);
    atc_release(file->host, scan.headers);
    return status;
}
