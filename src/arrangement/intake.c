// What the steps share.
#include "arrangement/intake.h"

#include "base/sized.h"
#include "plan/ranges.h"
#include "time/points.h"

#include <stdio.h>

atc_status atc_intake_copy(atc_arena *arena, atc_reporter *reporter, const atc_place *place,
                           atc_intake_list list, void **copy) {
    if (list.count < 0 || (list.count > 0 && list.items == NULL)) {
        return ATC_FAIL(atc_at(reporter, place), ATC_INVALID_ARGUMENT, "invalid-value",
                        "give an array and its length", "there is no array of %d %s",
                        (int)list.count, list.things);
    }
    ATC_TRY(atc_check_count(reporter, place, list.count, list.limit, list.things));
    char *items = atc_arena_allocate_raw(arena, (size_t)list.count, list.item_size);
    if (items == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < (size_t)list.count; i++) {
        char *item = memcpy(items + i * list.item_size, list.defaults, list.item_size);
        if (atc_sized_read_at(item, list.item_size, list.items, i) != ATC_OK) {
            return ATC_FAIL(atc_at(reporter, ATC_ITEM(place, NULL, (int32_t)i)),
                            ATC_INVALID_ARGUMENT, "struct-size",
                            "start each struct from its defaults function",
                            "the struct's size is wrong");
        }
    }
    *copy = items;
    return ATC_OK;
}

atc_status atc_intake_unknown(const atc_intake *intake, const atc_place *place, const char *kind,
                              const char *name) {
    char id[32];
    char remedy[64];
    (void)snprintf(id, sizeof id, "unknown-%s", kind);
    (void)snprintf(remedy, sizeof remedy, "name one of the project's %ss, or add it", kind);
    return ATC_FAIL(atc_at(intake->reporter, place), ATC_INVALID_DATA, id, remedy,
                    "there is no %s \"%.80s\"", kind, name == NULL ? "" : name);
}

atc_status atc_project_tempo_take(atc_arena *arena, atc_reporter *reporter,
                                  const atc_tempo_point *points, int32_t count,
                                  atc_project_tempo *tempo) {
    const atc_tempo_point usual = atc_tempo_point_defaults();
    const atc_intake_list list = {count == 0 ? &usual : points,
                                  count == 0 ? 1 : count,
                                  ATC_PROJECT_MAX_TEMPO_POINTS,
                                  "tempo points",
                                  &usual,
                                  sizeof usual};
    void *copy = NULL;
    ATC_TRY(atc_intake_copy(arena, reporter, ATC_FIELD(NULL, "tempoMap"), list, &copy));
    *tempo = (atc_project_tempo){.points = copy, .count = list.count};
    ATC_TRY(atc_check_tempo_points(reporter, "tempoMap", tempo->points, tempo->count));
    if (tempo->points[0].quarter != 0) {
        return ATC_FAIL(atc_at(reporter, ATC_ITEM(NULL, "tempoMap", 0)), ATC_INVALID_DATA,
                        "tempo-position", "add a point at beat 0",
                        "the first point is not at the start");
    }
    atc_tempo_segment *segments = atc_arena_allocate(arena, (size_t)list.count, sizeof *segments);
    if (segments == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    tempo->map = atc_tempo_map_build(segments, tempo->points, tempo->count);
    return ATC_OK;
}
