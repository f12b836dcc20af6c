// From a track's clips to the events that play.
#include "song/reader.h"

#include "attacca/sequence.h"
#include "base/random.h"

#include <json-c/json.h>
#include <math.h>
#include <stdlib.h>

const char *const atc_song_event_types[ATC_MESSAGE_BEND + 1] = {
    [ATC_MESSAGE_KEY_PRESSURE] = "keyPressure",
    [ATC_MESSAGE_CONTROL] = "control",
    [ATC_MESSAGE_PROGRAM] = "program",
    [ATC_MESSAGE_CHANNEL_PRESSURE] = "pressure",
    [ATC_MESSAGE_BEND] = "bend"};

typedef struct ranked_event {
    atc_song_event event;
    int32_t rank; // the file's order, which decides ties
} ranked_event;

typedef struct flattener {
    const atc_song *song;
    atc_song_swing swing;
    ranked_event *events;
    int32_t count;
} flattener;

atc_song_swing atc_song_read_swing(const atc_json *owner, atc_song_swing fallback) {
    static const char *const fields[] = {"ratio", "unit", NULL};
    static const atc_range ratios = {0.05, 0.95, false,
                                     "use 0.05 to 0.95: 0.5 is straight, and 0.667 is triplets"};
    static const atc_range units = {1, 64, true, "use 8 for eighth notes, or 16 for sixteenths"};
    const atc_json json = atc_json_get(owner, "swing");
    if (atc_json_type_of(&json) == ATC_JSON_NUMBER) {
        fallback.ratio = atc_json_as_number(&json, &ratios, fallback.ratio);
    } else if (atc_json_object(&json, fields)) {
        fallback.ratio = atc_json_number(&json, "ratio", &ratios, fallback.ratio);
        fallback.unit = atc_json_integer(&json, "unit", &units, fallback.unit);
    }
    return fallback;
}

// Pairs count from the bar line, and half a pair at a bar's end is straight: bar lines stay put.
static double swung(const flattener *flat, int64_t written) {
    const double tick = (double)written;
    const double ratio = flat->swing.ratio;
    if (ratio == 0.5) {
        return tick;
    }
    const atc_song *song = flat->song;
    const double bar = atc_song_bar_line(song, tick, ATC_ROUND_FLOOR);
    const double next = atc_song_bar_line(song, tick, ATC_ROUND_NEXT);
    const double pair = 8.0 * song->ppq / flat->swing.unit;
    const double first = bar + floor((tick - bar) / pair) * pair;
    return first + pair > next + 1e-6 ? tick : first + atc_swing(tick - first, pair / 2, ratio);
}

static void add(flattener *flat, atc_song_event event) {
    flat->events[flat->count] = (ranked_event){event, flat->count};
    flat->count++;
}

static bool read_note(flattener *flat, const atc_json *json, const atc_song_clip *clip) {
    static const char *const fields[] = {"pitch", "start", "length", "velocity", NULL};
    static const atc_range pitches = {-1e9, 1e9, true, "use a MIDI key from 0 to 127"};
    const bool present = atc_json_object(json, fields);
    const int32_t pitch = atc_json_integer(json, "pitch", &pitches, 60);
    const int64_t start = atc_song_ticks(json, "start", &atc_range_signed_tick, 0);
    const int64_t length = atc_song_ticks(json, "length", &atc_range_signed_tick, 960);
    const double velocity = atc_song_clamped(json, "velocity", 1, 127, 100);
    if (!present || start < 0 || start >= clip->length || length <= 0 || pitch < 0 || pitch > 127) {
        return false;
    }
    const int64_t end = clip->start + atc_min64(start + length, clip->length);
    add(flat, (atc_song_event){swung(flat, clip->start + start), swung(flat, end), (float)velocity,
                               ATC_MESSAGE_NOTE_ON, (uint8_t)pitch});
    return true;
}

static void read_event(flattener *flat, const atc_json *json, const atc_song_clip *clip) {
    static const char *const fields[] = {"type", "start", "controller", "pitch", "value", NULL};
    static const atc_range numbers = {0, 127, true, "use a whole number from 0 to 127"};
    (void)atc_json_object(json, fields);
    atc_json_require(json, "type");
    const int32_t type = atc_json_word(json, "type", ATC_JSON_WORDS(atc_song_event_types), -1);
    const int64_t start = atc_song_ticks(json, "start", &atc_range_signed_tick, 0);
    if (type < 0) {
        return;
    }
    atc_json_require(json, "value");
    atc_song_event event = {.type = (uint8_t)type};
    if (type == ATC_MESSAGE_PROGRAM) {
        event.number = (uint8_t)atc_json_integer(json, "value", &numbers, 0);
    } else if (type == ATC_MESSAGE_BEND) {
        event.value = (float)atc_song_clamped(json, "value", -8192, 8191, 0);
    } else {
        event.value = (float)atc_song_clamped(json, "value", 0, 127, 0);
    }
    if (type == ATC_MESSAGE_CONTROL || type == ATC_MESSAGE_KEY_PRESSURE) {
        const char *field = type == ATC_MESSAGE_CONTROL ? "controller" : "pitch";
        atc_json_require(json, field);
        event.number = (uint8_t)atc_json_integer(json, field, &numbers, 0);
    }
    // One on the very end counts, so that a pedal can be lifted there.
    if (start >= 0 && start <= clip->length) {
        event.tick = event.end = swung(flat, clip->start + start);
        add(flat, event);
    }
}

static int32_t count_of(const atc_json *clip, const char *field) {
    const atc_json list = atc_json_get(clip, field);
    return atc_json_count(&list, ATC_SONG_MAX_NOTES, field);
}

static bool read_clip(flattener *flat, const atc_json *json, atc_song_clip *clip) {
    static const char *const fields[] = {"start",  "length", "notes", "events", "file",
                                         "offset", "gainDb", "name",  "color",  NULL};
    (void)atc_json_object(json, fields);
    *clip = (atc_song_clip){.index = json->place.index};
    atc_json_require(json, "length");
    clip->start = atc_song_ticks(json, "start", &atc_range_tick, 0);
    clip->length = atc_song_ticks(json, "length", &atc_range_signed_tick, 0);
    if (atc_json_has(json, "file")) {
        clip->offset = atc_song_ticks(json, "offset", &atc_range_tick, 0);
        clip->gain_db = atc_song_clamped(json, "gainDb", ATC_SILENCE_DB, 24, 0);
    }
    if (atc_json_has(json, "file") || clip->length <= 0) {
        return clip->length > 0;
    }
    const atc_json notes = atc_json_get(json, "notes");
    const int32_t note_count = count_of(json, "notes");
    for (int32_t i = 0; i < note_count; i++) {
        const atc_json note = atc_json_item(&notes, i);
        clip->note_count += read_note(flat, &note, clip);
    }
    clip->ignored_count = note_count - clip->note_count;
    const atc_json events = atc_json_get(json, "events");
    for (int32_t i = 0, count = count_of(json, "events"); i < count; i++) {
        const atc_json event = atc_json_item(&events, i);
        read_event(flat, &event, clip);
    }
    return true;
}

static int by_time(const void *left, const void *right) {
    const ranked_event *a = left;
    const ranked_event *b = right;
    if (a->event.tick != b->event.tick) {
        return a->event.tick < b->event.tick ? -1 : 1;
    }
    const int notes =
        (a->event.type == ATC_MESSAGE_NOTE_ON) - (b->event.type == ATC_MESSAGE_NOTE_ON);
    return notes != 0 ? notes : a->rank - b->rank;
}

static void fill_part(flattener *flat, const atc_json *list, atc_song_part *part) {
    const int32_t count = atc_json_count(list, ATC_MAX_ITEMS, "clips");
    size_t capacity = 0;
    for (int32_t i = 0; i < count; i++) {
        const atc_json clip = atc_json_item(list, i);
        capacity += (size_t)count_of(&clip, "notes") + (size_t)count_of(&clip, "events");
    }
    flat->events = atc_allocate_raw(&part->host, capacity + 1, sizeof *flat->events);
    part->events = atc_arena_allocate(&part->arena, capacity, sizeof *part->events);
    part->clips = atc_arena_allocate(&part->arena, (size_t)count, sizeof *part->clips);
    if (flat->events == NULL || part->events == NULL || part->clips == NULL) {
        list->document->status = ATC_OUT_OF_MEMORY;
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        const atc_json clip = atc_json_item(list, i);
        if (read_clip(flat, &clip, &part->clips[part->clip_count])) {
            part->note_count += part->clips[part->clip_count++].note_count;
        }
    }
    qsort(flat->events, (size_t)flat->count, sizeof *flat->events, by_time);
    part->event_count = flat->count;
    for (int32_t i = 0; i < flat->count; i++) {
        part->events[i] = flat->events[i].event;
    }
    if (atc_song_digest_init(&part->digest, part->events, flat->count, &part->arena) != ATC_OK) {
        list->document->status = ATC_OUT_OF_MEMORY;
    }
}

void atc_song_part_release(atc_song_part *part) {
    if (part != NULL && atomic_fetch_sub_explicit(&part->holders, 1, memory_order_acq_rel) == 1) {
        const atc_host host = part->host;
        atc_arena_free(&part->arena);
        atc_release(&host, part);
    }
}

static void drop_part(json_object *list, void *part) {
    (void)list;
    atc_song_part_release(part);
}

static uint64_t key_of(const atc_song_reader *reader, atc_song_swing swing) {
    uint64_t ratio = 0;
    memcpy(&ratio, &swing.ratio, sizeof ratio);
    return swing.ratio == 0.5
               ? 0
               : atc_hash_combine(atc_hash_combine(reader->time_key, ratio), (uint64_t)swing.unit);
}

atc_song_part *atc_song_read_part(atc_song_reader *reader, const atc_json *track,
                                  atc_song_swing swing) {
    const atc_json list = atc_json_get(track, "clips");
    if (!atc_json_expect(&list, ATC_JSON_LIST, "a list between [ and ]")) {
        return NULL;
    }
    atc_song_part *part = json_object_get_userdata(list.value);
    if (part != NULL && part->key == key_of(reader, swing)) {
        atomic_fetch_add_explicit(&part->holders, 1, memory_order_relaxed);
        return part;
    }
    const atc_host *host = track->document->arena->host;
    part = atc_allocate(host, 1, sizeof *part);
    if (part == NULL) {
        track->document->status = ATC_OUT_OF_MEMORY;
        return NULL;
    }
    part->host = *host;
    part->arena.host = &part->host;
    part->key = key_of(reader, swing);
    atomic_init(&part->holders, 1);
    flattener flat = {.song = reader->song, .swing = swing};
    fill_part(&flat, &list, part);
    atc_release(host, flat.events);
    if (track->document->status != ATC_OK) {
        atc_song_part_release(part);
        return NULL;
    }
    atomic_fetch_add_explicit(&part->holders, 1, memory_order_relaxed);
    json_object_set_userdata(list.value, part, drop_part);
    return part;
}
