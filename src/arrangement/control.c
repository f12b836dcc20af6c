// The game's calls: each is checked, noted among the wishes, and queued for the performer.
#include "arrangement/arrangement.h"
#include "base/sized.h"
#include "plan/names.h"

#define SHORTEST_STEP (1.0 / 1024)

static bool within(double value, double low, double high) {
    return value >= low && value <= high;
}

static atc_status send(atc_arrangement *arrangement, atc_direction direction) {
    if (arrangement == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_direction *slot = atc_ring_reserve(&arrangement->directions);
    if (slot == NULL) {
        return ATC_QUEUE_FULL;
    }
    *slot = direction;
    slot->frame = arrangement->call_frame;
    atc_ring_commit(&arrangement->directions);
    return ATC_OK;
}

atc_status atc_arrangement_at(atc_arrangement *arrangement, int64_t frame) {
    if (arrangement == NULL || frame < ATC_NOW) {
        return ATC_INVALID_ARGUMENT;
    }
    arrangement->call_frame = frame;
    return ATC_OK;
}

atc_status atc_arrangement_play(atc_arrangement *arrangement) {
    return send(arrangement, (atc_direction){.type = ATC_DIRECT_PLAY});
}

atc_status atc_arrangement_pause(atc_arrangement *arrangement) {
    return send(arrangement, (atc_direction){.type = ATC_DIRECT_PAUSE});
}

static atc_status stop(atc_arrangement *arrangement, bool cut) {
    if (arrangement == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const int32_t section = arrangement->project->initial_section;
    const uint32_t layers = section < 0 ? 1 : arrangement->wishes.members[section];
    ATC_TRY(send(arrangement, (atc_direction){ATC_DIRECT_STOP, .stop = {layers, cut}}));
    arrangement->wishes.section = section;
    arrangement->wishes.layers = layers;
    return ATC_OK;
}

atc_status atc_arrangement_stop(atc_arrangement *arrangement) {
    return stop(arrangement, false);
}

atc_status atc_arrangement_stop_now(atc_arrangement *arrangement) {
    return stop(arrangement, true);
}

// Warns once of each name.
static atc_status refuse_name(atc_arrangement *arrangement, bool section, const char *name) {
    const uint64_t hash = atc_hash_name(section, name);
    bool fresh = arrangement->warned_count < ATC_MAX_WARNED_NAMES;
    for (int32_t i = 0; i < arrangement->warned_count; i++) {
        fresh = fresh && arrangement->warned[i] != hash;
    }
    if (fresh) {
        arrangement->warned[arrangement->warned_count++] = hash;
        atc_report_warning(&(atc_reporter){.host = &arrangement->project->host},
                           section ? "unknown-section" : "unknown-layer",
                           "`attacca info` lists the project's names", "there is no %s \"%.80s\"",
                           section ? "section" : "layer", name);
    }
    return ATC_UNKNOWN_NAME;
}

static bool is_valid(const atc_change *change) {
    return within(change->quantum, ATC_QUANTUM_DEFAULT, ATC_QUANTUM_BAR) &&
           (change->quarters == 0 || within(change->quarters, SHORTEST_STEP, 256)) &&
           within(change->fade_seconds, 0, ATC_ARRANGEMENT_MAX_FADE_SECONDS);
}

static double step_of(const atc_project_def *def, const atc_change *change) {
    if (change->quarters > 0 || change->quantum == ATC_QUANTUM_IMMEDIATE) {
        return change->quarters;
    }
    return (change->quantum == ATC_QUANTUM_BEAT ? 4.0 : 4.0 * def->numerator) / def->denominator;
}

static void note_wish(atc_wishes *wishes, const atc_pending_change *change, bool remember) {
    wishes->layers ^= (wishes->layers ^ change->enabled) & change->concerned;
    if (change->type == ATC_CHANGE_SECTION) {
        wishes->section = change->index;
    } else if (change->type == ATC_CHANGE_GAIN) {
        wishes->gains[change->index] = change->value;
    } else if (remember) {
        uint32_t *members = &wishes->members[wishes->section];
        *members = (*members & ~change->concerned) | change->enabled;
    }
}

static atc_status send_change(atc_arrangement *arrangement, atc_change_type type, const char *name,
                              double value, const atc_change *theirs) {
    atc_change how = atc_change_defaults();
    ATC_TRY(atc_sized_read(&how, sizeof how, theirs));
    if (arrangement == NULL || name == NULL || !within(value, 0, 1) || !is_valid(&how)) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_project *project = arrangement->project;
    atc_performer *performer = &arrangement->performer;
    const bool section = type == ATC_CHANGE_SECTION;
    atc_pending_change change = {.type = type,
                                 .index = section ? atc_project_find_section(project, name)
                                                  : atc_project_find_layer(project, name),
                                 .value = value,
                                 .step = step_of(&project->def, &how),
                                 .fade_frames =
                                     (int32_t)(how.fade_seconds * performer->sample_rate + 0.5),
                                 .preserve_notes = how.preserve_notes};
    if (change.index < 0) {
        return refuse_name(arrangement, section, name);
    }
    if (section) {
        change.concerned = UINT32_MAX;
        change.enabled = arrangement->wishes.members[change.index];
    } else if (type == ATC_CHANGE_LAYER) {
        change.concerned = 1U << change.index;
        change.enabled = value > 0 ? change.concerned : 0;
    }
    if (arrangement->sent_changes - atomic_load(&performer->settled_changes) ==
        ATC_ARRANGEMENT_MAX_PENDING) {
        return ATC_QUEUE_FULL;
    }
    ATC_TRY(send(arrangement, (atc_direction){ATC_DIRECT_CHANGE, .change = change}));
    arrangement->sent_changes++;
    note_wish(&arrangement->wishes, &change, how.remember);
    return ATC_OK;
}

atc_status atc_arrangement_switch_section(atc_arrangement *arrangement, const char *section,
                                          const atc_change *change) {
    return send_change(arrangement, ATC_CHANGE_SECTION, section, 0, change);
}

atc_status atc_arrangement_set_layer(atc_arrangement *arrangement, const char *layer, bool enabled,
                                     const atc_change *change) {
    return send_change(arrangement, ATC_CHANGE_LAYER, layer, enabled, change);
}

atc_status atc_arrangement_set_layer_gain(atc_arrangement *arrangement, const char *layer,
                                          double gain, const atc_change *change) {
    return send_change(arrangement, ATC_CHANGE_GAIN, layer, gain, change);
}

atc_status atc_arrangement_set_swing(atc_arrangement *arrangement, double step, double ratio) {
    if (!within(step, SHORTEST_STEP, 16) || !within(ratio, 0.05, 0.95)) {
        return ATC_INVALID_ARGUMENT;
    }
    return send(arrangement, (atc_direction){ATC_DIRECT_SWING, .swing = {step, ratio}});
}

atc_status atc_arrangement_set_tempo(atc_arrangement *arrangement, double bpm) {
    if (arrangement == NULL || !within(bpm, 1, 1000)) {
        return ATC_INVALID_ARGUMENT;
    }
    ATC_TRY(send(arrangement, (atc_direction){ATC_DIRECT_TEMPO,
                                              .tempo = {&arrangement->project->tempo.map, bpm}}));
    atc_wishes *wishes = &arrangement->wishes;
    wishes->steady = atc_tempo_point_defaults();
    wishes->steady.bpm = bpm;
    wishes->tempo_map = &wishes->steady;
    wishes->tempo_point_count = 1;
    return ATC_OK;
}

void atc_given_tempos_free(const atc_host *host, atc_given_tempo *newest) {
    while (newest != NULL) {
        atc_given_tempo *older = newest->older;
        atc_arena_free(&newest->arena);
        atc_release(host, newest);
        newest = older;
    }
}

void atc_free_replaced_tempos(atc_arrangement *arrangement) {
    for (atc_given_tempo *given = arrangement->given_tempos; given != NULL; given = given->older) {
        if (atc_ring_passed(&arrangement->directions, given->mark)) {
            atc_given_tempos_free(&arrangement->project->host, given->older);
            given->older = NULL;
        }
    }
}

atc_status atc_arrangement_set_tempo_map(atc_arrangement *arrangement,
                                         const atc_tempo_point *points, int32_t count) {
    if (arrangement == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_host *host = &arrangement->project->host;
    atc_given_tempo *given = atc_allocate(host, 1, sizeof *given);
    if (given == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    given->arena.host = host;
    atc_status status = atc_project_tempo_take(&given->arena, &(atc_reporter){.host = host}, points,
                                               count, &given->tempo);
    if (status == ATC_OK) {
        status =
            send(arrangement, (atc_direction){ATC_DIRECT_TEMPO, .tempo = {&given->tempo.map, 0}});
    }
    if (status != ATC_OK) {
        atc_given_tempos_free(host, given);
        return status;
    }
    given->mark = atc_ring_written(&arrangement->directions);
    given->older = arrangement->given_tempos;
    arrangement->given_tempos = given;
    arrangement->wishes.tempo_map = given->tempo.points;
    arrangement->wishes.tempo_point_count = given->tempo.count;
    atc_free_replaced_tempos(arrangement);
    return ATC_OK;
}
