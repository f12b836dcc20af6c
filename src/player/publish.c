// The audio thread's account of itself.
#include "player/player.h"

static atc_state state_of(const atc_audio_side *audio) {
    const atc_director *director = &audio->deck->director;
    if (director->phase == ATC_PHASE_IDLE) {
        return ATC_STATE_STOPPED;
    }
    if (audio->output.paused) {
        return ATC_STATE_PAUSED;
    }
    return atc_has_section(director) ? ATC_STATE_PLAYING : ATC_STATE_ENDING;
}

void atc_player_note_course(atc_player *player) {
    atc_audio_side *audio = &player->audio;
    const atc_director *director = &audio->deck->director;
    atc_history *history = &audio->history;
    const atc_course *last = &history->courses[(history->count - 1) % ATC_COURSES_KEPT];
    atc_course course = {
        .since = audio->output.mix_frame,
        .state = state_of(audio),
        .frozen = atc_output_frozen(&audio->output) || director->phase == ATC_PHASE_STARTING,
        .plan = director->plan,
        .section = -1,
    };
    if (audio->entries_seen == director->entries && last->plan == course.plan &&
        last->state == course.state && last->frozen == course.frozen) {
        return;
    }
    if (atc_has_section(director)) {
        course.section = director->current.section;
        course.frame = director->now - director->current.origin +
                       (director->current.pass - 1) * atc_current_section(director)->length;
    }
    audio->entries_seen = director->entries;
    history->courses[history->count++ % ATC_COURSES_KEPT] = course;
}

// The next change of section is known before it is mixed, and a position may be asked for it.
static atc_course next_course(const atc_audio_side *audio) {
    const atc_director *director = &audio->deck->director;
    atc_course course = {
        .since = ATC_NEVER, .state = ATC_STATE_ENDING, .plan = director->plan, .section = -1};
    if (director->phase != ATC_PHASE_PLAYING || audio->output.paused) {
        return course;
    }
    const bool by_transition = atc_has_boundary(&director->pending);
    const int64_t at = by_transition ? director->pending.boundary : atc_last_pass_end(director);
    const int32_t slot = by_transition ? director->pending.voice : director->next_voice;
    const atc_voice *voice = slot < 0 ? NULL : &director->voices.slots[slot];
    if (at > atc_pass_end(director) ||
        (voice != NULL && voice->section == director->current.section)) {
        return course;
    }
    course.since = audio->output.mix_frame + at - director->now;
    if (voice != NULL) {
        course.state = ATC_STATE_PLAYING;
        course.section = voice->section;
        course.frame = at - voice->origin;
    }
    return course;
}

static atc_pending pending_of(const atc_audio_side *audio) {
    const atc_director *director = &audio->deck->director;
    const atc_transition *transition = &director->pending;
    atc_pending pending = {
        .section = transition->to,
        .name = transition->to < 0 ? "" : director->plan->sections[transition->to].id,
        .rule = transition->rule,
        .at = -1,
        .committed = transition->progress == ATC_PROGRESS_COMMITTED,
    };
    if (atc_has_boundary(transition)) {
        pending.at = atc_output_frame_of(audio, audio->deck, transition->boundary);
        pending.seconds = (double)(pending.at - audio->output_frame) / audio->converter.out_rate;
    }
    return pending;
}

static atc_stats stats_of(const atc_player *player) {
    const atc_audio_side *audio = &player->audio;
    const atc_deck *deck = audio->deck;
    const atc_cursor_pool *pool = &deck->lanes.pool;
    const int32_t entry_pages =
        deck->entries.start_allowance.held + deck->entries.inner_allowance.held;
    const int32_t decoders = pool->decoder_count - pool->free_decoder_count;
    return (atc_stats){
        .frames = audio->output_frame,
        .transitions = deck->director.transitions,
        .missed_transitions = deck->director.misses,
        .starved_frames = pool->starved_frames,
        .stolen_voices = deck->director.voices.stolen,
        .dropped_events = audio->dropped_events,
        .decoded_packets = pool->decoded_packets,
        .voices = deck->mixer.sounding_voices,
        .lanes = deck->mixer.sounding_lanes,
        .look_ahead_frames = audio->converter.look_ahead,
        .cpu = player->options.cpu,
        .lane_bytes = (uint64_t)pool->allowance.held * ATC_PAGE_BYTES +
                      (uint64_t)decoders * pool->decoder_bytes,
        .entry_bytes = (uint64_t)entry_pages * ATC_PAGE_BYTES,
    };
}

static void describe_layers(atc_deck *deck, atc_snapshot *snapshot) {
    const atc_director *director = &deck->director;
    snapshot->layer_count = director->plan->layer_count;
    for (int32_t i = 0; i < snapshot->layer_count; i++) {
        const atc_layer_levels *levels = &director->levels.layers[i];
        snapshot->layers[i] = (atc_layer_state){
            .gain = atc_ramp_value(&levels->curves.ramp, director->now) *
                    atc_ramp_value(&levels->manual.ramp, director->now),
            .cutoff_hz = director->plan->layers[i].filter == ATC_FILTER_NONE ? 0 : levels->cutoff,
            .peak = deck->mixer.peaks[i],
        };
        deck->mixer.peaks[i] = 0;
    }
}

void atc_player_publish(atc_player *player, int64_t block_start) {
    atc_audio_side *audio = &player->audio;
    atc_snapshot *snapshot = &player->snapshots.copies[player->snapshots.turns.writing];
    snapshot->block_start = block_start;
    snapshot->clock_shift = audio->clock_shift;
    if (player->options.streaming != ATC_STREAMING_OFFLINE) {
        snapshot->rendered_at = atc_clock_nanoseconds();
    }
    snapshot->next_course = next_course(audio);
    snapshot->has_pending = audio->deck->director.pending.kind != ATC_REQUEST_NONE;
    if (snapshot->has_pending) {
        snapshot->pending = pending_of(audio);
    }
    snapshot->stats = stats_of(player);
    describe_layers(audio->deck, snapshot);
    if (snapshot->history.count != audio->history.count) {
        snapshot->history = audio->history;
    }
    atc_triple_publish(&player->snapshots.turns);
}
