// Making an arrangement, rendering it, and asking how it stands.
#include "arrangement/arrangement.h"

#include "base/sized.h"

enum {
    MOST_EVENTS = 65536
};

static void describe_layers(const atc_performer *performer, atc_arrangement_state *state) {
    for (int32_t i = 0; i < performer->project->def.layer_count; i++) {
        const atc_ramp *level = &performer->outputs.routes[i].level;
        const bool heard = atc_has_layer(performer->active, i) ||
                           (performer->layers[i].faded && atc_ramp_moving(level, performer->now));
        state->gains[i] = performer->layers[i].gain;
        state->levels[i] = heard ? atc_ramp_value(level, performer->now) : 0;
    }
}

static void publish(atc_arrangement *arrangement) {
    const atc_performer *performer = &arrangement->performer;
    const atc_project *project = performer->project;
    const atc_instrument_stats stats = atc_outputs_stats(&performer->outputs);
    const atc_tempo_map map = atc_beat_clock_map(&performer->clock);
    const double quarter = atc_beat_clock_quarter_at(&performer->clock, performer->now);
    const int64_t beat = atc_performer_beat(performer);
    const uint32_t layers = atc_project_is_score(project) ? 0 : performer->active;
    atc_arrangement_snapshot *snapshot = &arrangement->snapshots[arrangement->latest.writing];
    atc_arrangement_state *state = &snapshot->state;
    *state = (atc_arrangement_state){
        .state = performer->state,
        .frame = performer->frame,
        .quarter = quarter,
        .bar = beat / project->def.numerator + 1,
        .beat = (int32_t)(beat % project->def.numerator) + 1,
        .bpm = atc_tempo_map_bpm_at(&map, quarter),
        .section = performer->section,
        .target_section = performer->section,
        .layers = layers,
        .target_layers = layers,
        .pending_count = performer->pending_count,
        .voices = stats.voices,
        .priority_drops = stats.dropped_voices + performer->refused_notes,
        .stolen_voices = stats.stolen_voices,
        .skipped_notes = performer->skipped_notes,
        .dropped_events = performer->dropped_events,
    };
    describe_layers(performer, state);
    for (int32_t i = 0; i < performer->pending_count; i++) {
        const atc_pending_change *change = &performer->pending[i];
        snapshot->pending[i] = atc_changes_event(performer, ATC_ARRANGEMENT_SCHEDULED, change);
        state->target_layers ^= (state->target_layers ^ change->enabled) & change->concerned;
        if (change->type == ATC_CHANGE_SECTION) {
            state->target_section = change->index;
        }
    }
    atc_triple_publish(&arrangement->latest);
}

// `block` begins on the frame `start`.
static void render_until(atc_performer *performer, float *block, int64_t start, int64_t end) {
    if (end > performer->frame) {
        atc_performer_render(performer, block + 2 * (performer->frame - start),
                             (size_t)(end - performer->frame));
    }
}

void atc_arrangement_render(atc_arrangement *arrangement, float *out, size_t frames) {
    if (arrangement == NULL) {
        atc_instrument_render(NULL, NULL, 0, out, frames);
        return;
    }
    atc_performer *performer = &arrangement->performer;
    const int64_t start = performer->frame;
    const int64_t end = start + (out == NULL ? 0 : (int64_t)frames);
    for (uint32_t left = atc_ring_waiting(&arrangement->directions); left > 0; left--) {
        const atc_direction *direction = atc_ring_peek(&arrangement->directions);
        if (direction->frame > end) {
            break;
        }
        render_until(performer, out, start, direction->frame);
        atc_performer_obey(performer, direction);
        int64_t *noted = arrangement->obeyed == NULL ? NULL : atc_ring_reserve(arrangement->obeyed);
        if (noted != NULL) {
            *noted = performer->frame;
            atc_ring_commit(arrangement->obeyed);
        }
        atc_ring_pop(&arrangement->directions);
    }
    render_until(performer, out, start, end);
    publish(arrangement);
}

static atc_wishes first_wishes(const atc_project *project) {
    atc_wishes wishes = {.section = project->initial_section,
                         .tempo_map = project->tempo.points,
                         .tempo_point_count = project->tempo.count};
    memcpy(wishes.members, project->members, sizeof wishes.members);
    for (int32_t i = 0; i < project->def.layer_count; i++) {
        wishes.layers = project->members[project->initial_section];
        wishes.gains[i] = project->def.layers[i].gain;
    }
    return wishes;
}

static atc_status set_up(atc_arrangement *arrangement, const atc_arrangement_options *options) {
    atc_performer *performer = &arrangement->performer;
    ATC_TRY(atc_ring_init(&arrangement->directions, &arrangement->arena,
                          ATC_ARRANGEMENT_MAX_PENDING, sizeof(atc_direction)));
    ATC_TRY(atc_ring_init(&arrangement->events, &arrangement->arena,
                          (uint32_t)options->event_capacity, sizeof(atc_arrangement_event)));
    ATC_TRY(
        atc_outputs_open(&performer->outputs, &arrangement->arena, arrangement->project, options));
    performer->events = &arrangement->events;
    atc_performer_init(performer, arrangement->project, options->sample_rate);
    arrangement->wishes = first_wishes(arrangement->project);
    atc_triple_init(&arrangement->latest);
    publish(arrangement);
    return ATC_OK;
}

atc_status atc_arrangement_create(atc_project *project, const atc_arrangement_options *options,
                                  atc_arrangement **arrangement) {
    if (arrangement == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *arrangement = NULL;
    atc_arrangement_options ours = atc_arrangement_options_defaults();
    ATC_TRY(atc_sized_read(&ours, sizeof ours, options));
    if (project == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    ours.sample_rate = ours.sample_rate == 0 ? project->def.sample_rate : ours.sample_rate;
    if (ours.sample_rate < ATC_MIN_SAMPLE_RATE || ours.sample_rate > ATC_MAX_SAMPLE_RATE ||
        ours.event_capacity < 1 || ours.event_capacity > MOST_EVENTS || ours.instrument_count < 0 ||
        (ours.instrument_count > 0 && ours.instruments == NULL)) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_arrangement *made = atc_allocate(&project->host, 1, sizeof *made);
    if (made == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    atomic_fetch_add(&project->holders, 1);
    made->project = project;
    made->arena.host = &project->host;
    const atc_status status = set_up(made, &ours);
    if (status == ATC_OK) {
        *arrangement = made;
    } else {
        atc_arrangement_destroy(made);
    }
    return status;
}

void atc_arrangement_destroy(atc_arrangement *arrangement) {
    if (arrangement == NULL) {
        return;
    }
    atc_project *project = arrangement->project;
    atc_notes_release_all(&arrangement->performer);
    atc_outputs_close(&arrangement->performer.outputs);
    atc_given_tempos_free(&project->host, arrangement->given_tempos);
    atc_arena_free(&arrangement->arena);
    atc_release(&project->host, arrangement);
    atc_project_close(project);
}

bool atc_arrangement_poll_sized(atc_arrangement *arrangement, atc_arrangement_event *event,
                                size_t size) {
    if (arrangement == NULL || event == NULL) {
        return false;
    }
    atc_free_replaced_tempos(arrangement);
    const atc_arrangement_event *next = atc_ring_peek(&arrangement->events);
    if (next != NULL) {
        atc_sized_write(event, size, next, sizeof *next);
        atc_ring_pop(&arrangement->events);
    }
    return next != NULL;
}

atc_status atc_arrangement_state_sized(atc_arrangement *arrangement, atc_arrangement_state *state,
                                       size_t size) {
    if (arrangement == NULL || state == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_arrangement_state ours =
        arrangement->snapshots[atc_triple_latest(&arrangement->latest)].state;
    ours.tempo_map = arrangement->wishes.tempo_map;
    ours.tempo_point_count = arrangement->wishes.tempo_point_count;
    atc_sized_write(state, size, &ours, sizeof ours);
    return ATC_OK;
}

bool atc_arrangement_pending_sized(atc_arrangement *arrangement, int32_t index,
                                   atc_arrangement_event *change, size_t size) {
    if (arrangement == NULL || change == NULL) {
        return false;
    }
    const atc_arrangement_snapshot *snapshot = &arrangement->snapshots[arrangement->latest.reading];
    const bool there = index >= 0 && index < snapshot->state.pending_count;
    if (there) {
        atc_sized_write(change, size, &snapshot->pending[index], sizeof *change);
    }
    return there;
}
