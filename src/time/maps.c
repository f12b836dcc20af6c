// Tempo and meter maps that a user creates and destroys.
#include "base/host.h"
#include "base/memory.h"
#include "base/sized.h"
#include "time/meter.h"
#include "time/points.h"
#include "time/tempo.h"

// One allocation: this, then the segments. The handle is the address of its first member.
typedef struct owned_map {
    union {
        atc_tempo_map tempo;
        atc_meter_map meter;
    } map;
    atc_host host;
} owned_map;

typedef struct map_kind {
    const void *default_point;
    size_t point_size, segment_size;
    atc_status (*build)(atc_reporter *reporter, const void *points, int32_t count, owned_map *map);
} map_kind;

static atc_status refuse_late_start(atc_reporter *reporter, const char *id, const char *remedy) {
    atc_report_at(reporter, "points[0]");
    return ATC_FAIL(reporter, ATC_INVALID_DATA, id, remedy, "the first point is not at the start");
}

static atc_status build_tempo(atc_reporter *reporter, const void *list, int32_t count,
                              owned_map *owned) {
    const atc_tempo_point *points = list;
    ATC_TRY(atc_check_tempo_points(reporter, "points", points, count));
    if (points[0].quarter != 0) {
        return refuse_late_start(reporter, "tempo-position", "add a point at quarter 0");
    }
    owned->map.tempo = atc_tempo_map_build((void *)(owned + 1), points, count);
    return ATC_OK;
}

static atc_status build_meter(atc_reporter *reporter, const void *list, int32_t count,
                              owned_map *owned) {
    const atc_meter_point *points = list;
    ATC_TRY(atc_check_meter_points(reporter, "points", points, count));
    if (points[0].bar != 1) {
        return refuse_late_start(reporter, "meter-position", "add a point at bar 1");
    }
    owned->map.meter = atc_meter_map_build((void *)(owned + 1), points, count);
    return ATC_OK;
}

// Brings the caller's points to our size.
static atc_status read_points(atc_reporter *reporter, const map_kind *kind, const void *theirs,
                              int32_t count, char *ours) {
    for (int32_t i = 0; i < count; i++) {
        void *point = ours + (size_t)i * kind->point_size;
        memcpy(point, kind->default_point, kind->point_size);
        if (atc_sized_read_at(point, kind->point_size, theirs, (size_t)i) != ATC_OK) {
            atc_report_at(reporter, "points[%d]", (int)i);
            return ATC_FAIL(reporter, ATC_INVALID_ARGUMENT, "struct-size",
                            "start each point from its defaults function",
                            "the point's size is wrong");
        }
    }
    return ATC_OK;
}

static atc_status create(const map_kind *kind, const void *points, int32_t count,
                         const atc_host *given_host, owned_map **result) {
    atc_host host;
    ATC_TRY(atc_host_resolve(given_host, &host));
    if (count < 0 || (count > 0 && points == NULL)) {
        return ATC_INVALID_ARGUMENT;
    }
    if (count == 0) {
        points = kind->default_point;
        count = 1;
    }
    atc_reporter reporter = {.host = &host};
    if (count > ATC_MAX_MAP_POINTS) {
        return ATC_FAIL(&reporter, ATC_LIMIT_EXCEEDED, "too-many-points",
                        "keep to 1,048,576 points", "the map has %d points", (int)count);
    }
    char *copy = atc_allocate(&host, (size_t)count, kind->point_size);
    owned_map *owned = atc_allocate(&host, 1, sizeof *owned + (size_t)count * kind->segment_size);
    atc_status status = copy == NULL || owned == NULL
                            ? ATC_OUT_OF_MEMORY
                            : read_points(&reporter, kind, points, count, copy);
    if (status == ATC_OK) {
        status = kind->build(&reporter, copy, count, owned);
    }
    atc_release(&host, copy);
    if (status != ATC_OK) {
        atc_release(&host, owned);
        return status;
    }
    owned->host = host;
    *result = owned;
    return ATC_OK;
}

static void destroy(void *map) {
    if (map != NULL) {
        const atc_host host = ((owned_map *)map)->host;
        atc_release(&host, map);
    }
}

atc_status atc_tempo_map_create(const atc_tempo_point *points, int32_t count, const atc_host *host,
                                atc_tempo_map **map) {
    if (map == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_tempo_point point = atc_tempo_point_defaults();
    const map_kind kind = {&point, sizeof point, sizeof(atc_tempo_segment), build_tempo};
    owned_map *owned = NULL;
    const atc_status status = create(&kind, points, count, host, &owned);
    *map = (atc_tempo_map *)owned;
    return status;
}

atc_status atc_meter_map_create(const atc_meter_point *points, int32_t count, const atc_host *host,
                                atc_meter_map **map) {
    if (map == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_meter_point point = atc_meter_point_defaults();
    const map_kind kind = {&point, sizeof point, sizeof(atc_meter_segment), build_meter};
    owned_map *owned = NULL;
    const atc_status status = create(&kind, points, count, host, &owned);
    *map = (atc_meter_map *)owned;
    return status;
}

void atc_tempo_map_destroy(atc_tempo_map *map) {
    destroy(map);
}

void atc_meter_map_destroy(atc_meter_map *map) {
    destroy(map);
}
