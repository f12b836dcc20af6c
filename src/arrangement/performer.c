// Playing, pausing and stopping, beats, and the loop that renders from one due frame to the next.
#include "arrangement/performer.h"

#include "synth/channels.h"
#include "time/segments.h"

int64_t atc_performer_position(const atc_performer *performer, double quarter) {
    return atc_floor_to_whole(quarter * performer->clock.per_quarter + 0.5);
}

static int64_t beat_length(const atc_performer *performer) {
    return atc_performer_position(performer, 4.0 / performer->project->def.denominator);
}

atc_arrangement_event atc_performer_event(const atc_performer *performer,
                                          atc_arrangement_event_type type, int64_t position) {
    const int64_t ahead = atc_beat_clock_frame(&performer->clock, position) - performer->now;
    const int64_t beat = position / beat_length(performer);
    const int32_t numerator = performer->project->def.numerator;
    return (atc_arrangement_event){.type = type,
                                   .frame = performer->frame,
                                   .quarter = atc_beat_clock_quarter(&performer->clock, position),
                                   .at = performer->frame + atc_max64(ahead, 0),
                                   .bar = beat / numerator + 1,
                                   .beat = (int32_t)(beat % numerator) + 1,
                                   .index = -1,
                                   .name = ""};
}

void atc_performer_tell(atc_performer *performer, atc_arrangement_event event) {
    atc_arrangement_event *slot = atc_ring_reserve(performer->events);
    if (slot == NULL) {
        performer->dropped_events++;
        return;
    }
    *slot = event;
    atc_ring_commit(performer->events);
}

// A beat that was rounded onto this frame counts as reached.
static atc_arrangement_event event_now(const atc_performer *performer,
                                       atc_arrangement_event_type type) {
    const int64_t position = performer->beat_due <= performer->now
                                 ? performer->next_beat * beat_length(performer)
                                 : atc_beat_clock_position(&performer->clock, performer->now);
    return atc_performer_event(performer, type, atc_max64(position, 0));
}

static void time_beat(atc_performer *performer) {
    performer->beat_due =
        atc_beat_clock_frame(&performer->clock, performer->next_beat * beat_length(performer));
}

static void retime(atc_performer *performer) {
    time_beat(performer);
    atc_notes_retime(performer);
}

static void send_levels(atc_performer *performer) {
    for (int32_t layer = 0; layer < performer->project->pattern_count; layer++) {
        atc_outputs_send_level(&performer->outputs, layer, performer->now,
                               performer->state != ATC_STATE_PLAYING);
    }
}

static void rewind_to_start(atc_performer *performer, uint32_t layers) {
    const atc_beat_clock before = performer->clock;
    for (int32_t i = 0; i < performer->project->pattern_count; i++) {
        atc_ramp *level = &performer->outputs.routes[i].level;
        *level = atc_ramp_holding(atc_ramp_value(level, performer->now));
        performer->layers[i].cursor = 0;
        performer->layers[i].window = -1;
    }
    performer->clock = atc_beat_clock_make(before.map, ATC_PPQ, performer->sample_rate);
    atc_beat_clock_retune(&performer->clock, 0, before.map, before.bpm);
    performer->now = performer->edge = performer->edge_frame = 0;
    performer->next_beat = performer->tails_end = 0;
    performer->section = performer->project->initial_section;
    performer->announced_section = -1;
    performer->active = layers;
    retime(performer);
}

void atc_performer_init(atc_performer *performer, const atc_project *project, int32_t sample_rate) {
    performer->project = project;
    performer->sample_rate = sample_rate;
    performer->window_frames = (sample_rate + 99) / 100;
    performer->clock = atc_beat_clock_make(&project->tempo.map, ATC_PPQ, sample_rate);
    performer->listen_frame = ATC_NEVER;
    atomic_init(&performer->settled_changes, 0);
    const bool score = atc_project_is_score(project);
    for (int32_t i = 0; i < project->pattern_count; i++) {
        performer->layers[i].gain = score ? 1 : (float)project->def.layers[i].gain;
        performer->layers[i].faded = true;
    }
    rewind_to_start(performer, score ? 1 : project->members[project->initial_section]);
}

static void play(atc_performer *performer) {
    if (performer->state == ATC_STATE_PLAYING) {
        return;
    }
    const bool resuming = performer->state == ATC_STATE_PAUSED;
    performer->state = ATC_STATE_PLAYING;
    performer->listen_frame = ATC_NEVER;
    for (int32_t i = 0; !resuming && i < performer->project->pattern_count; i++) {
        if (atc_has_layer(performer->active, i)) {
            atc_changes_bring_in(performer, i, 0, 0);
        }
    }
    send_levels(performer);
}

static void halt(atc_performer *performer, atc_state state, atc_arrangement_event_type awaited) {
    performer->state = state;
    performer->awaited = awaited;
    performer->listen_frame = performer->frame;
    atc_notes_release_all(performer);
    send_levels(performer);
}

static void stop(atc_performer *performer, uint32_t layers, bool cut) {
    if (performer->state == ATC_STATE_PLAYING || performer->state == ATC_STATE_PAUSED) {
        halt(performer, ATC_STATE_ENDING, ATC_ARRANGEMENT_STOPPED);
    }
    for (int32_t i = 0; cut && i < performer->project->pattern_count; i++) {
        atc_outputs_send(&performer->outputs, i,
                         atc_message_make(ATC_MESSAGE_CONTROL, 0, ATC_CC_SOUND_OFF, 0));
    }
    atc_changes_drop_all(performer);
    rewind_to_start(performer, layers);
}

void atc_performer_obey(atc_performer *performer, const atc_direction *direction) {
    // Found before any change of tempo on this frame, which would blur what has been played.
    if (performer->edge_frame != performer->now) {
        performer->edge_frame = performer->now;
        performer->edge = atc_max64(atc_beat_clock_first_from(&performer->clock, performer->now),
                                    performer->edge);
    }
    performer->due = performer->now;
    switch (direction->type) {
    case ATC_DIRECT_PLAY:
        play(performer);
        break;
    case ATC_DIRECT_PAUSE:
        if (performer->state == ATC_STATE_PLAYING) {
            halt(performer, ATC_STATE_PAUSED, ATC_ARRANGEMENT_PAUSED);
        }
        break;
    case ATC_DIRECT_STOP:
        stop(performer, direction->stop.layers, direction->stop.cut);
        break;
    case ATC_DIRECT_CHANGE:
        atc_changes_schedule(performer, direction->change);
        break;
    case ATC_DIRECT_TEMPO:
        atc_beat_clock_retune(&performer->clock,
                              atc_beat_clock_position(&performer->clock, performer->now),
                              direction->tempo.map, direction->tempo.bpm);
        retime(performer);
        break;
    case ATC_DIRECT_SWING:
        performer->swing_step = direction->swing.step;
        performer->swing_ratio = direction->swing.ratio;
        retime(performer);
        break;
    }
}

static void announce(atc_performer *performer) {
    if (performer->announced_section != performer->section) {
        performer->announced_section = performer->section;
        atc_arrangement_event event = event_now(performer, ATC_ARRANGEMENT_SECTION);
        event.index = performer->section;
        event.name = performer->project->def.sections[performer->section].name;
        atc_performer_tell(performer, event);
    }
    while (performer->beat_due <= performer->now) {
        if (performer->next_beat % performer->project->def.numerator == 0) {
            atc_performer_tell(performer, event_now(performer, ATC_ARRANGEMENT_BAR));
        }
        atc_performer_tell(performer, event_now(performer, ATC_ARRANGEMENT_BEAT));
        performer->next_beat++;
        time_beat(performer);
    }
}

static void do_what_is_due(atc_performer *performer) {
    const int64_t next_change = atc_changes_apply_due(performer);
    announce(performer);
    const int64_t next_note = atc_notes_play_due(performer);
    performer->due = atc_min64(atc_min64(next_change, next_note), performer->beat_due);
    if (next_note == ATC_NEVER && performer->listen_frame == ATC_NEVER &&
        atc_project_is_score(performer->project)) {
        performer->awaited = ATC_ARRANGEMENT_FINISHED;
        performer->listen_frame = performer->frame + performer->window_frames +
                                  atc_max64(performer->tails_end - performer->now, 0);
    }
}

// The project's synthesizer is known to be done at a score's end; other instruments are asked.
static void listen_for_silence(atc_performer *performer) {
    const bool finishing = performer->awaited == ATC_ARRANGEMENT_FINISHED;
    if (atc_outputs_are_sounding(&performer->outputs, !finishing)) {
        performer->listen_frame += performer->window_frames;
        return;
    }
    performer->listen_frame = ATC_NEVER;
    atc_performer_tell(performer, event_now(performer, performer->awaited));
    if (performer->state != ATC_STATE_PAUSED) {
        performer->state = ATC_STATE_STOPPED;
    }
    if (finishing) {
        rewind_to_start(performer, performer->active);
    }
}

void atc_performer_render(atc_performer *performer, float *out, size_t frames) {
    while (frames > 0) {
        if (performer->listen_frame <= performer->frame) {
            listen_for_silence(performer);
        }
        const bool playing = performer->state == ATC_STATE_PLAYING;
        if (playing && performer->due <= performer->now) {
            do_what_is_due(performer);
        }
        int64_t span = frames < ATC_OUTPUT_FRAMES ? (int64_t)frames : ATC_OUTPUT_FRAMES;
        span = atc_min64(span, performer->listen_frame - performer->frame);
        span = playing ? atc_min64(span, performer->due - performer->now) : span;
        atc_outputs_render(&performer->outputs, performer->now, !playing, out, (size_t)span);
        performer->frame += span;
        performer->now += playing ? span : 0;
        out += 2 * span;
        frames -= (size_t)span;
    }
}
