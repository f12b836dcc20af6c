// What the control thread can learn: events, the position and the rest of the last snapshot.
#include "player/player.h"

#include "base/maths.h"
#include "base/sized.h"

#include <math.h>

static void adopt_reloaded(atc_player *player, atc_deck *deck) {
    const atc_deck *old = player->control.deck;
    for (int32_t i = 0; i < old->music->plan.parameter_count; i++) {
        float target = old->targets[i];
        const int32_t index =
            atc_parameter_counterpart(&old->music->plan, i, &deck->music->plan, &target);
        if (index >= 0) {
            deck->targets[index] = target;
        }
    }
    atc_player_control_deck(player, deck);
}

bool atc_player_poll_sized(atc_player *player, atc_event *event, size_t size) {
    if (player == NULL || event == NULL) {
        return false;
    }
    const atc_queued_event *queued = atc_ring_peek(&player->events);
    if (queued == NULL) {
        atc_deck_report_failures(player->control.deck);
        atc_player_free_retired_decks(player);
        if (player->control.guest.context != NULL) {
            player->control.guest.serve(player->control.guest.context);
        }
        return false;
    }
    atc_event taken = queued->event;
    const bool is_news = queued->deck->generation > player->control.deck->generation;
    if (is_news) {
        adopt_reloaded(player, queued->deck);
    }
    // A full queue may have dropped the reload's own event, which the game must not go without.
    if (is_news && taken.type != ATC_EVENT_RELOADED) {
        taken = atc_reloaded_event(taken.frame);
    } else {
        atc_ring_pop(&player->events);
    }
    atc_sized_write(event, size, &taken, sizeof taken);
    return true;
}

// A block is taken to start sounding as it is rendered, plus the latency.
static int64_t frame_being_heard(atc_player *player, const atc_snapshot *snapshot) {
    atc_control_side *control = &player->control;
    int64_t frame = snapshot->stats.frames;
    if (player->options.streaming == ATC_STREAMING_OFFLINE) {
        return atc_max64(frame - control->latency, 0);
    }
    const double elapsed = (double)(atc_clock_nanoseconds() - snapshot->rendered_at) * 1e-9;
    frame =
        atc_min64(frame, snapshot->block_start + (int64_t)(elapsed * player->options.sample_rate));
    control->last_heard = atc_max64(control->last_heard, frame - control->latency);
    return control->last_heard;
}

static const atc_course *course_at(const atc_snapshot *snapshot, int64_t mix_frame) {
    if (snapshot->next_course.since <= mix_frame) {
        return &snapshot->next_course;
    }
    const atc_history *history = &snapshot->history;
    const uint64_t oldest = history->count - history->oldest > ATC_COURSES_KEPT
                                ? history->count - ATC_COURSES_KEPT
                                : history->oldest;
    uint64_t at = history->count - 1;
    while (at > oldest && history->courses[at % ATC_COURSES_KEPT].since > mix_frame) {
        at--;
    }
    return &history->courses[at % ATC_COURSES_KEPT];
}

static void place_in_section(atc_position *position, const atc_plan *plan, int64_t frame) {
    const atc_plan_section *section = &plan->sections[position->section];
    const int64_t passes_done = frame < 0 ? 0 : frame / section->length;
    position->name = section->id;
    position->pass = passes_done + 1;
    position->section_frame = frame - passes_done * section->length;
    position->seconds = (double)position->section_frame / plan->sample_rate;
    const double beats = atc_grid_beat_at(section->grid, position->section_frame);
    const int64_t beat = atc_min64((int64_t)floor(beats), section->beat_count - 1);
    const atc_grid_place place = atc_grid_place_of_beat(section->grid, beat);
    position->bar = (int32_t)place.bar + 1;
    position->beat = place.beat + 1;
    position->beat_fraction = atc_clamp(beats - (double)beat, 0, 1);
    position->tempo = atc_grid_tempo_at(section->grid, position->section_frame);
    position->numerator = place.numerator;
    position->denominator = place.denominator;
}

atc_status atc_player_position_sized(atc_player *player, int64_t frame, atc_position *position,
                                     size_t size) {
    if (player == NULL || position == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_snapshot *snapshot = atc_snapshots_latest(&player->snapshots);
    frame =
        frame < 0 ? frame_being_heard(player, snapshot) : atc_min64(frame, snapshot->stats.frames);
    const int64_t mix_frame = atc_converter_last_sounded(
        &player->audio.converter, atc_max64(frame + snapshot->clock_shift, 0));
    const atc_course *course = course_at(snapshot, mix_frame);
    atc_position found = {
        .state = course->state, .section = course->section, .name = "", .frame = frame};
    if (course->section >= 0) {
        const int64_t elapsed = course->frozen ? 0 : atc_max64(mix_frame - course->since, 0);
        place_in_section(&found, course->plan, course->frame + elapsed);
    }
    atc_sized_write(position, size, &found, sizeof found);
    return ATC_OK;
}

bool atc_player_pending_sized(atc_player *player, atc_pending *pending, size_t size) {
    if (player == NULL) {
        return false;
    }
    const atc_snapshot *snapshot = atc_snapshots_latest(&player->snapshots);
    const atc_pending none = {.section = -1, .name = "", .rule = -1, .at = -1};
    if (pending != NULL) {
        atc_sized_write(pending, size, snapshot->has_pending ? &snapshot->pending : &none,
                        sizeof none);
    }
    return snapshot->has_pending;
}

atc_status atc_player_layer_sized(atc_player *player, int32_t layer, atc_layer_state *state,
                                  size_t size) {
    if (player == NULL || state == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_snapshot *snapshot = atc_snapshots_latest(&player->snapshots);
    if (layer < 0 || layer >= snapshot->layer_count) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_layer_state found = snapshot->layers[layer];
    found.cutoff_hz = found.cutoff_hz == 0 ? 0 : (float)atc_exp(found.cutoff_hz);
    atc_sized_write(state, size, &found, sizeof found);
    return ATC_OK;
}

atc_status atc_player_stats_sized(atc_player *player, atc_stats *stats, size_t size) {
    if (player == NULL || stats == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_deck *deck = player->control.deck;
    atc_stats found = atc_snapshots_latest(&player->snapshots)->stats;
    found.dropped_commands = player->control.dropped_commands;
    found.damaged_pages = atomic_load(&deck->lanes.pool.cache.loader.failed_pages);
    found.memory_bytes = sizeof *player + player->arena.bytes;
    for (deck = atomic_load(&player->decks); deck != NULL; deck = deck->older) {
        found.memory_bytes += sizeof *deck + deck->arena.bytes;
    }
    atc_sized_write(stats, size, &found, sizeof found);
    return ATC_OK;
}
