// Changes of section, layers and gains: finding their boundaries, and making them there.
#include "arrangement/performer.h"

atc_arrangement_event atc_changes_event(const atc_performer *performer,
                                        atc_arrangement_event_type type,
                                        const atc_pending_change *change) {
    const atc_project_def *def = &performer->project->def;
    atc_arrangement_event event = atc_performer_event(performer, type, change->position);
    event.change = change->type;
    event.index = change->index;
    event.value = change->value;
    event.name = change->type == ATC_CHANGE_SECTION ? def->sections[change->index].name
                                                    : def->layers[change->index].name;
    return event;
}

static void settle(atc_performer *performer, atc_arrangement_event_type type,
                   const atc_pending_change *change) {
    atc_performer_tell(performer, atc_changes_event(performer, type, change));
    atomic_fetch_add_explicit(&performer->settled_changes, 1, memory_order_release);
}

static void move_level(atc_performer *performer, int32_t layer, float target, int32_t frames) {
    atc_ramp_retarget(&performer->outputs.routes[layer].level, performer->now, target, frames);
    atc_outputs_send_level(&performer->outputs, layer, performer->now,
                           performer->state != ATC_STATE_PLAYING);
}

void atc_changes_bring_in(atc_performer *performer, int32_t layer, int64_t position,
                          int32_t fade_frames) {
    atc_live_layer *live = &performer->layers[layer];
    if (!live->faded) {
        performer->outputs.routes[layer].level = atc_ramp_holding(0);
    }
    live->faded = false;
    move_level(performer, layer, live->gain, fade_frames);
    atc_notes_cut(performer, layer, ATC_NEVER);
    // A note on the boundary may have been rounded the other way.
    atc_notes_seek(performer, layer, position - 1);
}

static void take_out(atc_performer *performer, int32_t layer, const atc_pending_change *change) {
    if (change->fade_frames > 0) {
        performer->layers[layer].faded = true;
        move_level(performer, layer, 0, change->fade_frames);
    }
    if (!change->preserve_notes) {
        atc_notes_cut(performer, layer, performer->now + change->fade_frames);
    }
}

static void apply(atc_performer *performer, const atc_pending_change *change) {
    if (change->type == ATC_CHANGE_GAIN) {
        atc_live_layer *layer = &performer->layers[change->index];
        layer->gain = (float)change->value;
        if (!layer->faded) {
            move_level(performer, change->index, layer->gain, change->fade_frames);
        }
    } else if (change->type == ATC_CHANGE_SECTION) {
        performer->section = change->index;
    }
    const uint32_t changing = (performer->active ^ change->enabled) & change->concerned;
    performer->active ^= changing;
    for (int32_t layer = 0; layer < ATC_PROJECT_MAX_LAYERS; layer++) {
        if (atc_has_layer(changing & change->enabled, layer)) {
            atc_changes_bring_in(performer, layer, change->position, change->fade_frames);
        } else if (atc_has_layer(changing, layer)) {
            take_out(performer, layer, change);
        }
    }
    settle(performer, ATC_ARRANGEMENT_APPLIED, change);
}

int64_t atc_changes_apply_due(atc_performer *performer) {
    int32_t applied = 0;
    int64_t due = ATC_NEVER;
    while (applied < performer->pending_count && due == ATC_NEVER) {
        const atc_pending_change *change = &performer->pending[applied];
        const int64_t frame = atc_beat_clock_frame(&performer->clock, change->position);
        if (frame <= performer->now) {
            apply(performer, change);
            applied++;
        } else {
            due = frame;
        }
    }
    if (applied > 0) {
        performer->pending_count -= applied;
        memmove(performer->pending, performer->pending + applied,
                (size_t)performer->pending_count * sizeof *performer->pending);
    }
    return due;
}

// Whether anything is left of an earlier call once a later one has had its way.
static bool survives(atc_pending_change *earlier, const atc_pending_change *later) {
    if (earlier->position < later->position ||
        (earlier->type == ATC_CHANGE_GAIN) != (later->type == ATC_CHANGE_GAIN)) {
        return true;
    }
    if (later->type == ATC_CHANGE_SECTION) {
        return false;
    }
    earlier->concerned &= ~later->concerned;
    return earlier->type == ATC_CHANGE_SECTION || earlier->index != later->index;
}

static int64_t next_boundary(const atc_performer *performer, double step) {
    const double quarter = atc_beat_clock_quarter(&performer->clock, performer->edge);
    const double line = atc_quantize(quarter, step, ATC_ROUND_CEIL);
    const int64_t position = atc_performer_position(performer, line);
    return position >= performer->edge ? position : atc_performer_position(performer, line + step);
}

void atc_changes_schedule(atc_performer *performer, atc_pending_change change) {
    const bool playing = performer->state == ATC_STATE_PLAYING;
    change.position =
        playing && change.step > 0 ? next_boundary(performer, change.step) : performer->edge;
    int32_t kept = 0;
    for (int32_t i = 0; i < performer->pending_count; i++) {
        atc_pending_change *earlier = &performer->pending[i];
        if (survives(earlier, &change)) {
            performer->pending[kept++] = *earlier;
        } else {
            settle(performer, ATC_ARRANGEMENT_CANCELLED, earlier);
        }
    }
    performer->pending_count = kept;
    atc_performer_tell(performer, atc_changes_event(performer, ATC_ARRANGEMENT_SCHEDULED, &change));
    if (!playing) {
        change.fade_frames = 0;
        apply(performer, &change);
        return;
    }
    int32_t at = performer->pending_count++;
    for (; at > 0 && performer->pending[at - 1].position > change.position; at--) {
        performer->pending[at] = performer->pending[at - 1];
    }
    performer->pending[at] = change;
}

void atc_changes_drop_all(atc_performer *performer) {
    for (int32_t i = 0; i < performer->pending_count; i++) {
        const atc_pending_change *change = &performer->pending[i];
        const bool gain = change->type == ATC_CHANGE_GAIN;
        if (gain) {
            performer->layers[change->index].gain = (float)change->value;
        }
        settle(performer, gain ? ATC_ARRANGEMENT_APPLIED : ATC_ARRANGEMENT_CANCELLED, change);
    }
    performer->pending_count = 0;
}
