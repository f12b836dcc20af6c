// The outside of a MIDI file: the RMID wrapper, the header and the list of chunks.
#include "midi/file.h"

enum {
    TAG_BYTES = 4,
    CHUNK_HEAD_BYTES = 8,
    RIFF_HEAD_BYTES = 12,
    HEADER_BYTES = 6,
    DROP_FRAME = 29, // stands for 30,000/1,001 frames a second
};

typedef struct span {
    const uint8_t *bytes;
    size_t size;
} span;

static span skip(span all, size_t count) {
    count = count < all.size ? count : all.size;
    return (span){all.bytes + count, all.size - count};
}

static bool has_tag(span at, const char *tag) {
    return at.size >= TAG_BYTES && memcmp(at.bytes, tag, TAG_BYTES) == 0;
}

static uint32_t number_at(const uint8_t *bytes, size_t count, bool little_endian) {
    uint32_t number = 0;
    for (size_t i = 0; i < count; i++) {
        number = number << 8U | bytes[little_endian ? count - 1 - i : i];
    }
    return number;
}

// Takes the next chunk from `rest` and returns as much of its body as is there.
static span take_chunk(span *rest, bool riff) {
    const size_t size = number_at(rest->bytes + TAG_BYTES, 4, riff);
    const span body = skip(*rest, CHUNK_HEAD_BYTES);
    *rest = skip(skip(body, size), riff ? size % 2 : 0);
    return (span){body.bytes, size < body.size ? size : body.size};
}

static span unwrap_rmid(span all) {
    if (has_tag(all, "RIFF") && has_tag(skip(all, CHUNK_HEAD_BYTES), "RMID")) {
        for (span rest = skip(all, RIFF_HEAD_BYTES); rest.size >= CHUNK_HEAD_BYTES;) {
            const bool found = has_tag(rest, "data");
            const span body = take_chunk(&rest, true);
            if (found) {
                return body;
            }
        }
    }
    return all;
}

// Frames are given a tempo of 120, or a thousandth less for drop-frame, so that ticks stay whole.
static atc_status read_division(atc_midi_reader *reader, const uint8_t *division) {
    atc_midi_info *info = &reader->file->info;
    int32_t ppq = (int32_t)number_at(division, 2, false);
    reader->tick_scale = 1;
    if (ppq <= ATC_MIDI_MAX_PPQ) {
        info->file_ppq = ppq;
    } else {
        const int32_t frames = 256 - division[0];
        ppq = (frames == DROP_FRAME ? 30 : frames) * division[1];
        reader->tick_scale = 2;
        reader->smpte_bpm = frames == DROP_FRAME ? 120000.0 / 1001 : 120;
    }
    if (ppq == 0) {
        return ATC_FAIL(&reader->reporter, ATC_INVALID_DATA, "midi-division", "export it again",
                        "the header gives a tick no length");
    }
    const int32_t finer = (ATC_PPQ + ppq - 1) / ppq;
    info->ppq = ppq * finer;
    reader->tick_scale *= finer;
    return ATC_OK;
}

static atc_status read_header(atc_midi_reader *reader, span *rest, int32_t *promised_tracks) {
    atc_reporter *reporter = &reader->reporter;
    if (!has_tag(*rest, "MThd")) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "not-midi",
                        "export it as a Standard MIDI file, type 0 or 1", "%s",
                        rest->size == 0 ? "the file is empty" : "this is not a Standard MIDI file");
    }
    const span header = rest->size < CHUNK_HEAD_BYTES ? (span){0} : take_chunk(rest, false);
    if (header.size < HEADER_BYTES) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "midi-header", "copy or export it again",
                        "the header is cut short");
    }
    const int32_t type = (int32_t)number_at(header.bytes, 2, false);
    if (type > 2) {
        return ATC_FAIL(reporter, ATC_UNSUPPORTED, "midi-type", "export it as type 0 or 1",
                        "MIDI file type %d is unknown", (int)type);
    }
    reader->file->info.type = type;
    *promised_tracks = (int32_t)number_at(header.bytes + 2, 2, false);
    return read_division(reader, header.bytes + 4);
}

atc_status atc_midi_read_chunks(atc_midi_reader *reader, const uint8_t *bytes, size_t size) {
    atc_midi_info *info = &reader->file->info;
    span rest = unwrap_rmid((span){bytes, size});
    int32_t promised = 0;
    ATC_TRY(read_header(reader, &rest, &promised));
    while (rest.size >= CHUNK_HEAD_BYTES) {
        const bool is_track = has_tag(rest, "MTrk");
        const span body = take_chunk(&rest, false);
        if (!is_track) {
            continue;
        }
        if (info->track_count == ATC_MIDI_MAX_TRACKS) {
            return ATC_FAIL(&reader->reporter, ATC_LIMIT_EXCEEDED, "too-many-tracks",
                            "merge some tracks", "the file has more than 4,096 tracks");
        }
        atc_report_at(&reader->reporter, "track %d", (int)info->track_count + 1);
        ATC_TRY(
            atc_midi_read_track(reader, body.bytes, body.size, info->type == 2 ? info->length : 0));
        reader->reporter.place[0] = '\0';
        info->track_count++;
    }
    if (info->track_count == 0) {
        return ATC_FAIL(&reader->reporter, ATC_INVALID_DATA, "midi-no-tracks",
                        "copy or export it again", "the file has no tracks");
    }
    if (info->track_count < promised) {
        atc_report_warning(&reader->reporter, "midi-missing-tracks", "copy or export it again",
                           "only %d of its %d tracks are there", (int)info->track_count,
                           (int)promised);
    }
    return ATC_OK;
}
