// Makes tempo and meter maps from a file's meta events.
#include "midi/file.h"

enum {
    MAX_BPM = 1000,
    MAX_BEATS = 32,
    FINEST_UNIT = 32,
    FINEST_UNIT_POWER = 5,
};

static size_t count_meta(const atc_midi_reader *reader, int32_t meta) {
    size_t count = 0;
    for (size_t i = 0; i < reader->count; i++) {
        count += reader->file->records[i].event.meta == meta;
    }
    return count;
}

// Returns false if the tempo had to be slowed down.
static bool add_tempo(atc_midi_file *file, const atc_midi_event *event) {
    const uint8_t *data = event->message.data;
    const double microseconds = data[0] * 65536.0 + data[1] * 256.0 + data[2];
    const bool in_range = microseconds * MAX_BPM >= ATC_MICROSECONDS_PER_MINUTE;
    atc_tempo_point point = atc_tempo_point_defaults();
    point.quarter = (double)event->tick / file->info.ppq;
    point.bpm = in_range ? ATC_MICROSECONDS_PER_MINUTE / microseconds : MAX_BPM;
    int32_t *count = &file->info.tempo_count;
    *count -= file->tempos[*count - 1].quarter == point.quarter;
    if (*count == 0 || file->tempos[*count - 1].bpm != point.bpm) {
        file->tempos[(*count)++] = point;
    }
    return in_range;
}

static atc_status build_tempo_map(atc_midi_reader *reader) {
    atc_midi_file *file = reader->file;
    const size_t most = count_meta(reader, ATC_META_TEMPO) + 1;
    file->tempos = atc_arena_allocate(&file->arena, most, sizeof *file->tempos);
    atc_tempo_segment *segments = atc_arena_allocate_raw(&file->arena, most, sizeof *segments);
    if (file->tempos == NULL || segments == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    file->tempos[file->info.tempo_count++] = atc_tempo_point_defaults();
    bool in_range = true;
    for (size_t i = 0; i < reader->count && reader->smpte_bpm == 0; i++) {
        const atc_midi_event *event = &file->records[i].event;
        if (event->meta == ATC_META_TEMPO && event->message.data_size >= 3) {
            in_range &= add_tempo(file, event);
            file->states_tempo = true;
        }
    }
    if (reader->smpte_bpm != 0) {
        file->tempos[0].bpm = reader->smpte_bpm;
    }
    if (!in_range) {
        atc_report_warning(&reader->reporter, "tempo-range", "keep to 1,000 BPM",
                           "a tempo above 1,000 BPM is taken as 1,000");
    }
    file->tempo_map = atc_tempo_map_build(segments, file->tempos, file->info.tempo_count);
    return ATC_OK;
}

// Positions here count eighths of a tick, in which every beat is a whole number at any resolution.
typedef struct meter_builder {
    atc_midi_file *file;
    int64_t start; // of the last point
    bool moved;
} meter_builder;

static int64_t beat_length(const meter_builder *builder, int32_t denominator) {
    return (int64_t)builder->file->info.ppq * FINEST_UNIT / denominator;
}

static void put_meter(atc_midi_file *file, int32_t bar, int32_t numerator, int32_t denominator) {
    int32_t *count = &file->info.meter_count;
    *count -= file->meters[*count - 1].bar == bar;
    atc_meter_point *point = &file->meters[(*count)++];
    *point = atc_meter_point_defaults();
    point->bar = bar;
    point->numerator = numerator;
    point->denominator = denominator;
}

// Makes `bar` as short as `length`, if some signature is.
static bool shorten_bar(meter_builder *builder, int32_t bar, int32_t denominator, int64_t length) {
    for (; denominator <= FINEST_UNIT; denominator *= 2) {
        const int64_t beat = beat_length(builder, denominator);
        if (length % beat == 0 && length / beat <= MAX_BEATS) {
            put_meter(builder->file, bar, (int32_t)(length / beat), denominator);
            return true;
        }
    }
    return false;
}

// A signature starts a bar, so one in the middle of a bar cuts it short. Where no signature fits
// the short bar, the change moves to the nearest bar line.
static void add_meter(meter_builder *builder, int64_t tick, int32_t numerator,
                      int32_t denominator) {
    const atc_meter_point last = builder->file->meters[builder->file->info.meter_count - 1];
    const int64_t bar_length = beat_length(builder, last.denominator) * last.numerator;
    const int64_t since = atc_max64(0, tick * 8 - builder->start);
    const int64_t extra = since % bar_length;
    const int32_t bar = last.bar + (int32_t)(since / bar_length);
    if (extra != 0 && shorten_bar(builder, bar, last.denominator, extra)) {
        builder->start += since;
        put_meter(builder->file, bar + 1, numerator, denominator);
    } else if (numerator != last.numerator || denominator != last.denominator) {
        const bool later = 2 * extra >= bar_length;
        builder->moved |= extra != 0;
        builder->start += since - extra + (later ? bar_length : 0);
        put_meter(builder->file, bar + later, numerator, denominator);
    }
}

static atc_status build_meter_map(atc_midi_reader *reader) {
    atc_midi_file *file = reader->file;
    const size_t most = 2 * count_meta(reader, ATC_META_TIME_SIGNATURE) + 1;
    file->meters = atc_arena_allocate(&file->arena, most, sizeof *file->meters);
    atc_meter_segment *segments = atc_arena_allocate_raw(&file->arena, most, sizeof *segments);
    if (file->meters == NULL || segments == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    file->meters[file->info.meter_count++] = atc_meter_point_defaults();
    meter_builder builder = {.file = file};
    bool left_out = false;
    for (size_t i = 0; i < reader->count; i++) {
        const atc_midi_event *event = &file->records[i].event;
        const uint8_t *data = event->message.data;
        if (event->meta != ATC_META_TIME_SIGNATURE || event->message.data_size < 2) {
            continue;
        }
        if (data[0] < 1 || data[0] > MAX_BEATS || data[1] > FINEST_UNIT_POWER) {
            left_out = true;
        } else {
            add_meter(&builder, event->tick, data[0], (int32_t)(1U << data[1]));
            file->states_meter = true;
        }
    }
    if (left_out) {
        atc_report_warning(&reader->reporter, "meter-range",
                           "give 1 to 32 beats over 1, 2, 4, 8, 16 or 32",
                           "a time signature that is out of range is left out");
    }
    if (builder.moved) {
        atc_report_warning(&reader->reporter, "meter-position", "put time signatures on bar lines",
                           "a time signature between beats is moved to the nearest bar line");
    }
    file->meter_map = atc_meter_map_build(segments, file->meters, file->info.meter_count);
    return ATC_OK;
}

atc_status atc_midi_refuse_length(atc_midi_reader *reader) {
    return ATC_FAIL(&reader->reporter, ATC_LIMIT_EXCEEDED, "too-long",
                    "remove what lies after the music's end", "the file lasts more than 24 hours");
}

atc_status atc_midi_build_maps(atc_midi_reader *reader) {
    atc_midi_info *info = &reader->file->info;
    ATC_TRY(build_tempo_map(reader));
    info->seconds = atc_tempo_map_seconds_of_quarter(&reader->file->tempo_map,
                                                     (double)info->length / info->ppq);
    if (info->seconds > ATC_MIDI_MAX_SECONDS) {
        return atc_midi_refuse_length(reader);
    }
    return build_meter_map(reader);
}
