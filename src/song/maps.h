// Cutting and joining tempo and meter maps. Each list has room for what is added to it.
#ifndef ATC_SONG_MAPS_H
#define ATC_SONG_MAPS_H

#include "formats/json.h"
#include "song/song.h"

typedef struct atc_tempo_list {
    atc_tempo_point *points; // every ramp has its end_bpm
    int32_t count;
} atc_tempo_list;

typedef struct atc_meter_list {
    atc_meter_point *points;
    int32_t count;
    double last_quarter; // where the last point lies
} atc_meter_list;

// These sort points as they were written, and put `first` ahead unless one lies at the start.
// `owner` is the place of the song or section. On failure the list is empty.
atc_tempo_list atc_tempo_list_sort(atc_json_document *document, const atc_place *owner,
                                   double first, const atc_tempo_point *points, int32_t count);
atc_meter_list atc_meter_list_sort(atc_json_document *document, const atc_place *owner,
                                   atc_meter_point first, const atc_meter_point *points,
                                   int32_t count);

// The index of the point that holds at `quarter`.
int32_t atc_tempo_list_find(atc_tempo_list list, double quarter);

// Adds quarters [from, to) of `source`, moved by `shift`.
void atc_tempo_list_append(atc_tempo_list *list, atc_tempo_list source, double from, double to,
                           double shift);

// Adds a signature from `bar` on, or from the last point's bar if that is later.
void atc_meter_list_push(atc_meter_list *list, int64_t bar, atc_meter_point signature);

// The bar whose line is nearest, if the last signature held on for ever.
int64_t atc_meter_list_bar_near(const atc_meter_list *list, double quarter);

// False when memory runs out.
bool atc_song_maps_set_tempos(atc_json_document *document, atc_song_maps *maps,
                              atc_tempo_list list);
bool atc_song_maps_set_meters(atc_json_document *document, atc_song_maps *maps,
                              atc_meter_list list);

#endif
