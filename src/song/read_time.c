// The timeline's maps, and each section's place and maps. A section's own tempo or signature is
// spliced into the timeline, so that it sounds the same there as when it is played adaptively.
#include "song/reader.h"

#include "base/random.h"
#include "song/maps.h"

#include <json-c/json.h>
#include <math.h>
#include <stdlib.h>

// Overlapping sections could each copy a long map.
#define MAX_SECTION_POINTS 262144

typedef struct timeline {
    atc_json_document *document;
    atc_song *song;
    atc_song_section *sections;
    int32_t *order;
    int32_t count;
    atc_tempo_list tempos; // once they are joined
} timeline;

#define PLACE_OF(section) ATC_ITEM(ATC_FIELD(NULL, "adaptive"), "sections", (section)->index)

static double read_tempo(const atc_json *root) {
    const atc_json json = atc_json_get(root, "tempo");
    if (!atc_json_expect(&json, ATC_JSON_NUMBER, "a number, without quotes")) {
        return 120;
    }
    const double tempo = json_object_get_double(json.value);
    if (tempo >= atc_range_tempo.min && tempo <= atc_range_tempo.max) {
        return tempo;
    }
    atc_report_warning(atc_at(json.document->reporter, &json.place), "bad-tempo",
                       atc_range_tempo.remedy, "tempo is %.15g, so 120 is used", tempo);
    return 120;
}

static int by_key(const void *left, const void *right) {
    const int64_t a = *(const int64_t *)left;
    const int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static void order_sections(timeline *line) {
    int64_t *keys = atc_json_allocate(line->document, line->count, sizeof *keys);
    line->order = atc_json_allocate(line->document, line->count, sizeof *line->order);
    if (keys == NULL || line->order == NULL) {
        return;
    }
    for (int32_t i = 0; i < line->count; i++) {
        const atc_song_section *section = &line->sections[i];
        keys[i] = section->written_start * ATC_MAX_SECTIONS + i;
        if ((double)atc_max64(section->written_start, section->written_end) / line->song->ppq >
            atc_range_position.max) {
            const atc_json json = {line->document, NULL, *PLACE_OF(section)};
            ATC_JSON_REFUSE(&json, "out-of-range", "keep it within 10000000 quarter notes",
                            "section \"%s\" lies too far along", section->def.id);
        }
    }
    qsort(keys, (size_t)line->count, sizeof *keys, by_key);
    for (int32_t i = 0; i < line->count; i++) {
        line->order[i] = (int32_t)(keys[i] % ATC_MAX_SECTIONS);
    }
}

// `next` is the first of the song's points that is not yet in the list.
static void splice_meter(timeline *line, const atc_song_section *section, atc_meter_list base,
                         int32_t *next, atc_meter_list *list) {
    const double start = (double)section->written_start / line->song->ppq;
    const double end = (double)section->written_end / line->song->ppq;
    for (; *next < base.count && base.points[*next].bar <= atc_meter_list_bar_near(list, start);
         ++*next) {
        atc_meter_list_push(list, base.points[*next].bar, base.points[*next]);
    }
    atc_meter_point first = base.points[*next - 1];
    first.bar = 1;
    if (section->def.numerator != 0) {
        first.numerator = section->def.numerator;
        first.denominator = section->def.denominator;
    }
    const atc_meter_list own =
        atc_meter_list_sort(line->document, PLACE_OF(section), first, section->def.meter_map,
                            section->def.meter_point_count);
    const int64_t before = atc_meter_list_bar_near(list, start) - 1;
    for (int32_t i = 0; i < own.count; i++) {
        if (i == 0 || before + own.points[i].bar < atc_meter_list_bar_near(list, end)) {
            atc_meter_list_push(list, before + own.points[i].bar, own.points[i]);
        }
    }
    const int64_t after = atc_max64(atc_meter_list_bar_near(list, end), before + 2);
    while (*next < base.count && base.points[*next].bar <= after) {
        ++*next;
    }
    atc_meter_list_push(list, after, base.points[*next - 1]);
}

static bool join_meters(timeline *line, atc_meter_list base) {
    int32_t room = base.count;
    for (int32_t i = 0; i < line->count; i++) {
        room += line->sections[i].def.meter_point_count + 2;
    }
    atc_meter_list list = {.points = atc_json_allocate(line->document, room, sizeof *list.points)};
    if (list.points == NULL) {
        return false;
    }
    int32_t next = 1;
    atc_meter_list_push(&list, 1, base.points[0]);
    for (int32_t i = 0; i < line->count; i++) {
        const atc_song_section *section = &line->sections[line->order[i]];
        if (section->def.numerator != 0 || section->def.meter_point_count > 0) {
            splice_meter(line, section, base, &next, &list);
        }
    }
    for (; next < base.count; next++) {
        atc_meter_list_push(&list, base.points[next].bar, base.points[next]);
    }
    return atc_song_maps_set_meters(line->document, &line->song->maps, list);
}

static void find_range(const atc_song *song, atc_song_section *section) {
    const atc_meter_map *meter = song->maps.meter;
    const int64_t start = atc_meter_map_quantize(
        meter, section->written_start * ATC_PPQ / song->ppq, ATC_METER_BAR, ATC_ROUND_NEAREST);
    const int64_t end =
        atc_max64(atc_meter_map_quantize(meter, section->written_end * ATC_PPQ / song->ppq,
                                         ATC_METER_BAR, ATC_ROUND_NEAREST),
                  atc_meter_map_quantize(meter, start, ATC_METER_BAR, ATC_ROUND_NEXT));
    const atc_meter_place first = atc_meter_map_place(meter, start);
    section->first_bar = (int32_t)first.bar;
    section->bars = (int32_t)(atc_meter_map_place(meter, end).bar - first.bar);
    section->start = (double)(start * song->ppq) / ATC_PPQ;
    section->end = (double)(end * song->ppq) / ATC_PPQ;
    const double pickup = section->def.pickup_beats * 4 * song->ppq / first.denominator;
    if (section->def.kind == ATC_KIND_STINGER) {
        section->pickup = section->start;
        section->downbeat = section->start + (section->start + pickup < section->end ? pickup : 0);
    } else {
        section->pickup = section->start - pickup;
        section->downbeat = section->start;
    }
    section->lead = section->pickup;
}

static bool join_tempos(timeline *line, atc_tempo_list base) {
    int32_t room = base.count;
    for (int32_t i = 0; i < line->count; i++) {
        room += line->sections[i].def.tempo_point_count + 3;
    }
    atc_tempo_list list = {.points = atc_json_allocate(line->document, room, sizeof *list.points)};
    if (list.points == NULL) {
        return false;
    }
    double done = 0;
    for (int32_t i = 0; i < line->count; i++) {
        const atc_song_section *section = &line->sections[line->order[i]];
        const atc_section_def *def = &section->def;
        const double start = section->start / line->song->ppq;
        const double end = section->end / line->song->ppq;
        if ((def->tempo == 0 && def->tempo_point_count == 0) || start < done) {
            continue;
        }
        const double first =
            def->tempo != 0 ? def->tempo : base.points[atc_tempo_list_find(base, start)].bpm;
        const atc_tempo_list own = atc_tempo_list_sort(line->document, PLACE_OF(section), first,
                                                       def->tempo_map, def->tempo_point_count);
        if (own.count == 0) {
            return false;
        }
        atc_tempo_list_append(&list, base, done, start, 0);
        atc_tempo_list_append(&list, own, 0, end - start, start);
        done = end;
    }
    atc_tempo_list_append(&list, base, done, INFINITY, 0);
    line->tempos = list;
    return atc_song_maps_set_tempos(line->document, &line->song->maps, list);
}

static bool cut_tempos(timeline *line, atc_song_section *section) {
    const double from = section->downbeat / line->song->ppq;
    const double to = section->end / line->song->ppq;
    const int32_t room =
        atc_tempo_list_find(line->tempos, to) - atc_tempo_list_find(line->tempos, from) + 2;
    atc_tempo_list list = {.points = atc_json_allocate(line->document, room, sizeof *list.points)};
    if (list.points == NULL) {
        return false;
    }
    atc_tempo_list_append(&list, line->tempos, from, fmax(to, nextafter(from, INFINITY)), -from);
    const atc_tempo_point last = list.points[list.count - 1];
    if (last.curve == ATC_TEMPO_LINEAR) {
        atc_tempo_point *end = &list.points[list.count++];
        *end = atc_tempo_point_defaults();
        end->quarter = fmax(to - from, nextafter(last.quarter, INFINITY));
        end->bpm = last.end_bpm;
    }
    return atc_song_maps_set_tempos(line->document, &section->maps, list);
}

static bool cut_meters(timeline *line, atc_song_section *section) {
    const atc_song_maps *maps = &line->song->maps;
    int32_t first = 0;
    while (first + 1 < maps->meter_count && maps->meters[first + 1].bar <= section->first_bar) {
        first++;
    }
    int32_t end = first + 1;
    while (end < maps->meter_count && maps->meters[end].bar < section->first_bar + section->bars) {
        end++;
    }
    atc_meter_list list = {.points =
                               atc_json_allocate(line->document, end - first, sizeof *list.points)};
    for (int32_t i = first; list.points != NULL && i < end; i++) {
        atc_meter_list_push(&list, maps->meters[i].bar - section->first_bar + 1, maps->meters[i]);
    }
    return list.points != NULL && atc_song_maps_set_meters(line->document, &section->maps, list);
}

static void cut_maps(timeline *line) {
    int64_t points = 0;
    for (int32_t i = 0; i < line->count && line->document->status == ATC_OK; i++) {
        atc_song_section *section = &line->sections[i];
        if (cut_tempos(line, section) && cut_meters(line, section)) {
            points += section->maps.tempo_count + section->maps.meter_count;
            line->document->status =
                atc_check_count(line->document->reporter, PLACE_OF(section), points,
                                MAX_SECTION_POINTS, "tempo and meter points in sections");
        }
        atc_section_def *def = &section->def;
        def->tempo = 0;
        def->numerator = def->denominator = def->tempo_point_count = def->meter_point_count = 0;
        def->tempo_map = NULL;
        def->meter_map = NULL;
    }
}

static uint64_t time_key_of(const atc_song *song) {
    uint64_t key = (uint64_t)song->ppq;
    for (int32_t i = 0; i < song->maps.meter_count; i++) {
        const atc_meter_point *point = &song->maps.meters[i];
        key = atc_hash_combine(key, (uint64_t)(((int64_t)point->bar * 64 + point->numerator) * 64 +
                                               point->denominator));
    }
    return key;
}

void atc_song_read_time(atc_song_reader *reader, const atc_json *root) {
    atc_json_document *document = root->document;
    timeline line = {.document = document,
                     .song = reader->song,
                     .sections = reader->sections,
                     .count = reader->adaptive == NULL ? 0 : reader->adaptive->section_count};
    int32_t tempo_count = 0;
    int32_t meter_count = 0;
    const double tempo = read_tempo(root);
    atc_meter_point signature = atc_meter_point_defaults();
    atc_manifest_signature(root, &signature.numerator, &signature.denominator);
    const atc_tempo_point *tempo_points =
        atc_manifest_list(&reader->locator, root, "tempoMap", &atc_manifest_tempos, &tempo_count);
    const atc_meter_point *meter_points =
        atc_manifest_list(&reader->locator, root, "meterMap", &atc_manifest_meters, &meter_count);
    if (document->status != ATC_OK) {
        return;
    }
    const atc_tempo_list tempos =
        atc_tempo_list_sort(document, NULL, tempo, tempo_points, tempo_count);
    const atc_meter_list meters =
        atc_meter_list_sort(document, NULL, signature, meter_points, meter_count);
    order_sections(&line);
    if (document->status != ATC_OK || !join_meters(&line, meters)) {
        return;
    }
    reader->time_key = time_key_of(reader->song);
    for (int32_t i = 0; i < line.count; i++) {
        find_range(reader->song, &line.sections[i]);
    }
    if (join_tempos(&line, tempos) && reader->adaptive != NULL) {
        reader->adaptive->order = line.order;
        cut_maps(&line);
    }
}
