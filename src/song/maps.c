#include "song/maps.h"

#include "time/meter.h"
#include "time/tempo.h"

#include <math.h>
#include <stdlib.h>

static int by_quarter(const void *left, const void *right) {
    const double a = ((const atc_tempo_point *)left)->quarter;
    const double b = ((const atc_tempo_point *)right)->quarter;
    return (a > b) - (a < b);
}

static int by_bar(const void *left, const void *right) {
    return ((const atc_meter_point *)left)->bar - ((const atc_meter_point *)right)->bar;
}

static void refuse_twins(atc_json_document *document, const atc_place *owner, const char *map,
                         const char *unit, double where) {
    const atc_json json = {document, NULL, {owner, map, -1}};
    ATC_JSON_REFUSE(&json, "duplicate-point", "remove or move one of the two",
                    "%s has two points at %s %.15g", map, unit, where);
}

atc_tempo_list atc_tempo_list_sort(atc_json_document *document, const atc_place *owner,
                                   double first, const atc_tempo_point *points, int32_t count) {
    atc_tempo_point *all = atc_json_allocate(document, count + 1, sizeof *all);
    if (all == NULL) {
        return (atc_tempo_list){0};
    }
    all[0] = atc_tempo_point_defaults();
    all[0].bpm = first;
    for (int32_t i = 0; i < count; i++) {
        all[i + 1] = points[i];
    }
    qsort(all + 1, (size_t)count, sizeof *all, by_quarter);
    for (int32_t i = 1; i < count; i++) {
        if (all[i].quarter == all[i + 1].quarter) {
            refuse_twins(document, owner, "tempoMap", "beat", all[i].quarter);
            return (atc_tempo_list){0};
        }
        if (all[i].curve == ATC_TEMPO_LINEAR && all[i].end_bpm == 0) {
            all[i].end_bpm = all[i + 1].bpm;
        }
    }
    all[count].curve = ATC_TEMPO_STEP;
    return count > 0 && all[1].quarter == 0 ? (atc_tempo_list){all + 1, count}
                                            : (atc_tempo_list){all, count + 1};
}

atc_meter_list atc_meter_list_sort(atc_json_document *document, const atc_place *owner,
                                   atc_meter_point first, const atc_meter_point *points,
                                   int32_t count) {
    atc_meter_point *all = atc_json_allocate(document, count + 1, sizeof *all);
    if (all == NULL) {
        return (atc_meter_list){0};
    }
    for (int32_t i = 0; i <= count; i++) {
        all[i] = i == 0 ? first : points[i - 1];
        if ((all[i].denominator & (all[i].denominator - 1)) != 0) {
            const atc_json json = {
                document, NULL, {owner, i == 0 ? "timeSignature" : "meterMap", i - 1}};
            ATC_JSON_REFUSE(&json, "out-of-range", atc_range_denominator.remedy,
                            "timeSignature has a beat unit of %d, which is not a note value",
                            (int)all[i].denominator);
            return (atc_meter_list){0};
        }
    }
    qsort(all + 1, (size_t)count, sizeof *all, by_bar);
    for (int32_t i = 1; i < count; i++) {
        if (all[i].bar == all[i + 1].bar) {
            refuse_twins(document, owner, "meterMap", "bar", all[i].bar);
            return (atc_meter_list){0};
        }
    }
    return count > 0 && all[1].bar == 1 ? (atc_meter_list){all + 1, count, 0}
                                        : (atc_meter_list){all, count + 1, 0};
}

int32_t atc_tempo_list_find(atc_tempo_list list, double quarter) {
    int32_t low = 0;
    for (int32_t high = list.count; high - low > 1;) {
        const int32_t middle = (low + high) / 2;
        *(list.points[middle].quarter <= quarter ? &low : &high) = middle;
    }
    return low;
}

// A ramp is never a list's last point.
static double bpm_on(const atc_tempo_point *point, double quarter) {
    if (point->curve != ATC_TEMPO_LINEAR) {
        return point->bpm;
    }
    const double part = (quarter - point->quarter) / (point[1].quarter - point->quarter);
    return part >= 1 ? point->end_bpm : point->bpm + part * (point->end_bpm - point->bpm);
}

void atc_tempo_list_append(atc_tempo_list *list, atc_tempo_list source, double from, double to,
                           double shift) {
    for (int32_t i = atc_tempo_list_find(source, from);
         from < to && i < source.count && source.points[i].quarter < to; i++) {
        const atc_tempo_point *whole = &source.points[i];
        const double start = fmax(from, whole->quarter);
        atc_tempo_point point = *whole;
        point.quarter = start + shift;
        point.bpm = bpm_on(whole, start);
        point.end_bpm = whole->curve == ATC_TEMPO_LINEAR ? bpm_on(whole, to) : 0;
        // Rounding may bring two points together.
        while (list->count > 0 && list->points[list->count - 1].quarter >= point.quarter) {
            list->count--;
        }
        list->points[list->count++] = point;
    }
}

static double bar_length(const atc_meter_point *point) {
    return 4.0 * point->numerator / point->denominator;
}

void atc_meter_list_push(atc_meter_list *list, int64_t bar, atc_meter_point signature) {
    signature.bar = 1;
    if (list->count > 0) {
        const atc_meter_point *last = &list->points[list->count - 1];
        signature.bar = (int32_t)atc_max64(atc_min64(bar, INT32_MAX), last->bar);
        list->last_quarter += (signature.bar - last->bar) * bar_length(last);
        list->count -= signature.bar == last->bar;
    }
    list->points[list->count++] = signature;
}

int64_t atc_meter_list_bar_near(const atc_meter_list *list, double quarter) {
    const atc_meter_point *last = &list->points[list->count - 1];
    return last->bar + (int64_t)floor((quarter - list->last_quarter) / bar_length(last) + 0.5);
}

bool atc_song_maps_set_tempos(atc_json_document *document, atc_song_maps *maps,
                              atc_tempo_list list) {
    atc_tempo_segment *segments = atc_json_allocate(document, list.count, sizeof *segments);
    atc_tempo_map *map = atc_json_allocate(document, 1, sizeof *map);
    if (segments == NULL || map == NULL) {
        return false;
    }
    *map = atc_tempo_map_build(segments, list.points, list.count);
    maps->tempos = list.points;
    maps->tempo_count = list.count;
    maps->tempo = map;
    return true;
}

bool atc_song_maps_set_meters(atc_json_document *document, atc_song_maps *maps,
                              atc_meter_list list) {
    atc_meter_segment *segments = atc_json_allocate(document, list.count, sizeof *segments);
    atc_meter_map *map = atc_json_allocate(document, 1, sizeof *map);
    if (segments == NULL || map == NULL) {
        return false;
    }
    *map = atc_meter_map_build(segments, list.points, list.count);
    maps->meters = list.points;
    maps->meter_count = list.count;
    maps->meter = map;
    return true;
}
