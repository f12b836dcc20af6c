// The engine on the audio thread: its commands, its cursors and the timeline.
#include "engine/live.h"

#include "midi/format.h"

// ---- Cursors

int32_t atc_live_find_section(const atc_live *live, const char *id) {
    const atc_song_adaptive *adaptive = live->band->song->adaptive;
    for (int32_t i = 0; adaptive != NULL && i < adaptive->section_count; i++) {
        if (strcmp(adaptive->sections[i].def.id, id) == 0) {
            return i;
        }
    }
    return -1;
}

void atc_live_release(atc_live *live, atc_live_cursor *cursor) {
    if (!cursor->at.released) {
        cursor->at.released = true;
        atc_band_release(live->band, &cursor->at);
    }
}

void atc_live_close(atc_live *live, atc_live_cursor *cursor) {
    atc_live_release(live, cursor);
    // Its channel will be turned up again for another.
    if (cursor->slot >= 0 && cursor->at.level.to == 0) {
        atc_band_cut(live->band, &cursor->at);
    }
    cursor->at.serial = 0;
    live->timeline = live->timeline == cursor ? NULL : live->timeline;
    live->current = live->current == cursor ? NULL : live->current;
}

// Free cursors first, then those with only a tail left, and the oldest of those.
static uint64_t worth(const atc_live *live, const atc_live_cursor *cursor) {
    const uint64_t kind = cursor == live->current || cursor == live->timeline ? 2
                          : cursor->at.released                               ? 0
                                                                              : 1;
    return cursor->at.serial == 0 ? 0 : kind << 32U | cursor->at.serial;
}

// Channels take turns, so that the notes of the last pass on one are long gone.
atc_live_cursor *atc_live_open(atc_live *live, const atc_passage *passage) {
    atc_live_cursor *cursor = &live->cursors[(live->last_channel + 1) % ATC_HAND_CHANNEL];
    cursor += cursor == &live->cursors[ATC_MIDI_DRUM_CHANNEL];
    for (int32_t i = 2; i <= ATC_HAND_CHANNEL; i++) {
        const int32_t channel = (live->last_channel + i) % ATC_HAND_CHANNEL;
        if (channel != ATC_MIDI_DRUM_CHANNEL &&
            worth(live, &live->cursors[channel]) < worth(live, cursor)) {
            cursor = &live->cursors[channel];
        }
    }
    if (cursor->at.serial != 0) {
        atc_live_close(live, cursor);
    }
    live->last_channel = (int32_t)(cursor - live->cursors);
    live->last_serial = live->last_serial % UINT32_MAX + 1;
    *cursor = (atc_live_cursor){.at = {.passage = *passage,
                                       .frame = passage->from,
                                       .serial = live->last_serial,
                                       .channel = live->last_channel,
                                       .strikes_held = true,
                                       .level = atc_ramp_holding(1)},
                                .slot = -1};
    return cursor;
}

// ---- The timeline

static atc_passage timeline_from(const atc_live *live, int64_t frame) {
    const atc_song *song = live->band->song;
    const int64_t start = atc_song_frame(song, (double)song->loop.start, live->sample_rate);
    const int64_t end = atc_song_frame(song, (double)song->loop.end, live->sample_rate);
    const bool loops = song->loop.enabled && start < end && frame < end;
    return (atc_passage){song, -1, live->sample_rate, frame, loops ? end : ATC_NEVER};
}

// Its clips fade, and its notes ring out.
static void leave_timeline(atc_live *live) {
    atc_live_cursor *cursor = live->timeline;
    if (cursor != NULL) {
        atc_live_release(live, cursor);
        atc_ramp_retarget(&cursor->at.level, live->band->now, 0, atc_cut_frames(live->sample_rate));
        live->timeline = NULL;
    }
}

// Returns the frames until the next beat after this frame.
static int64_t announce_beat(const atc_live *live) {
    const atc_song *song = live->band->song;
    atc_event event = atc_timeline_beat_from(song, live->sample_rate, live->playhead);
    if (event.frame > live->playhead) {
        return event.frame - live->playhead;
    }
    atc_deck *deck = live->audio->deck;
    event.frame = deck->director.now;
    if (event.beat == 1) {
        atc_event bar = event;
        bar.type = ATC_EVENT_BAR;
        deck->sink.emit(deck->sink.context, deck, &bar);
    }
    deck->sink.emit(deck->sink.context, deck, &event);
    return atc_timeline_beat_from(song, live->sample_rate, live->playhead + 1).frame -
           live->playhead;
}

static int64_t follow_timeline(atc_live *live) {
    for (atc_live_cursor *cursor = live->cursors; cursor < live->cursors + ATC_HAND_CHANNEL;
         cursor++) {
        if (cursor->at.serial != 0 && cursor->slot < 0 && cursor != live->timeline &&
            !atc_ramp_moving(&cursor->at.level, live->band->now)) {
            atc_live_close(live, cursor);
        }
    }
    if (!live->playing || live->adaptive) {
        leave_timeline(live);
        return ATC_NEVER;
    }
    const bool wraps = live->timeline != NULL && live->playhead >= live->timeline->at.passage.to;
    if (wraps) {
        const atc_song *song = live->band->song;
        atc_live_close(live, live->timeline);
        live->playhead = atc_song_frame(song, (double)song->loop.start, live->sample_rate);
    }
    if (live->timeline == NULL) {
        const atc_passage passage = timeline_from(live, live->playhead);
        live->timeline = atc_live_open(live, &passage);
        live->timeline->at.strikes_held = !wraps;
    }
    return atc_min64(live->timeline->at.passage.to - live->playhead, announce_beat(live));
}

// ---- Commands

static void move_cursor_over(atc_live *live, atc_live_cursor *cursor, const atc_song *before) {
    atc_passage *passage = &cursor->at.passage;
    passage->song = live->band->song;
    if (passage->section >= 0) {
        passage->section =
            atc_live_find_section(live, before->adaptive->sections[passage->section].def.id);
        if (passage->section < 0) {
            atc_live_close(live, cursor);
        }
    } else if (cursor == live->timeline && cursor->at.frame < passage->to) {
        *passage = timeline_from(live, live->playhead);
        cursor->at.frame = live->playhead;
    }
}

static void adopt(atc_engine *engine, atc_lineup *lineup) {
    atc_live *live = &engine->live;
    const atc_song *before = live->band->song;
    const atc_song *song = lineup->band->song;
    atc_band_adopt(lineup->band, live->band);
    for (int32_t i = 0; i < ATC_BUS_COUNT; i++) {
        atc_delay_adopt(&lineup->levels[i], &live->lineup->levels[i]);
    }
    live->lineup = lineup;
    live->band = lineup->band;
    live->buses_stale = true;
    const double quarter =
        atc_song_tick_at(before, live->playhead, live->sample_rate) / before->ppq;
    live->playhead = atc_song_frame(song, quarter * song->ppq, live->sample_rate);
    for (int32_t i = 0; i < ATC_HAND_CHANNEL; i++) {
        if (live->cursors[i].at.serial != 0) {
            move_cursor_over(live, &live->cursors[i], before);
        }
    }
    atomic_store(&engine->adopted, lineup->version);
}

static void send(atc_live *live, const atc_engine_command *command) {
    const atc_passage timeline = {live->band->song, -1, live->sample_rate, 0, ATC_NEVER};
    if (command->message.type != ATC_MESSAGE_NOTE_ON || command->message.value == 0 ||
        !atc_output_frozen(&live->audio->output)) {
        atc_note_player_send(command->strip->notes, command->strip->track, &timeline,
                             command->message);
    }
}

static void apply(atc_engine *engine, const atc_engine_command *command) {
    atc_live *live = &engine->live;
    switch (command->type) {
    case ATC_ENGINE_ADOPT:
        adopt(engine, command->lineup);
        break;
    case ATC_ENGINE_SEEK:
        leave_timeline(live);
        live->playhead = atc_song_frame(live->band->song, command->tick, live->sample_rate);
        break;
    case ATC_ENGINE_PLAY:
    case ATC_ENGINE_STOP:
        live->playing = command->type == ATC_ENGINE_PLAY;
        break;
    case ATC_ENGINE_SEND:
        send(live, command);
        break;
    }
}

// ---- Rendering

static const atc_live_cursor *newest_stinger(const atc_live *live) {
    const atc_live_cursor *newest = NULL;
    for (const atc_live_cursor *cursor = live->cursors; cursor < live->cursors + ATC_HAND_CHANNEL;
         cursor++) {
        if (cursor->at.serial > (newest == NULL ? 0 : newest->at.serial) && cursor->at.stinger) {
            newest = cursor;
        }
    }
    return newest;
}

void atc_engine_publish(atc_engine *engine) {
    const atc_live *live = &engine->live;
    const atc_song *song = live->band->song;
    const atc_live_cursor *stinger = newest_stinger(live);
    atc_engine_state state = {
        .mode = live->playing    ? ATC_ENGINE_TIMELINE
                : live->adaptive ? ATC_ENGINE_ADAPTIVE
                                 : ATC_ENGINE_STOPPED,
        .tick = live->current != NULL
                    ? atc_passage_tick(&live->current->at.passage, live->current->at.frame)
                    : atc_song_tick_at(song, live->playhead, live->sample_rate),
        .stinger_tick = stinger == NULL || stinger->at.released
                            ? -1
                            : atc_passage_tick(&stinger->at.passage, stinger->at.frame),
        .latency = live->band->latency + (live->playing ? live->band->master.latency : 0),
    };
    state.rung_out = live->timeline != NULL && live->timeline->at.passage.to == ATC_NEVER &&
                     state.tick >= song->length && !atc_band_is_sounding(live->band);
    engine->states[engine->turns.writing] = state;
    atc_triple_publish(&engine->turns);
}

static void begin(void *context) {
    atc_engine *engine = context;
    const uint32_t waiting = atc_ring_waiting(&engine->commands);
    for (uint32_t i = 0; i < waiting; i++) {
        apply(engine, atc_ring_peek(&engine->commands));
        atc_ring_pop(&engine->commands);
    }
    if (waiting > 0) {
        atc_engine_publish(engine);
    }
}

// With no cursor to follow, it stands still where the playhead is.
static int64_t locate(const atc_live *live, const atc_live_cursor *cursor,
                      atc_effect_context *context) {
    if (cursor != NULL) {
        return atc_passage_context(&cursor->at.passage, cursor->at.frame, context);
    }
    const atc_passage timeline = timeline_from(live, live->playhead);
    (void)atc_passage_context(&timeline, live->playhead, context);
    context->playing = false;
    return ATC_NEVER;
}

// After the last section, its tail goes on at its tempo.
static const atc_live_cursor *leading_cursor(const atc_live *live) {
    const atc_live_cursor *leader = live->adaptive ? live->current : live->timeline;
    const bool rings = live->adaptive && leader == NULL;
    for (const atc_live_cursor *cursor = live->cursors;
         rings && cursor < live->cursors + ATC_HAND_CHANNEL; cursor++) {
        if (cursor->at.serial > (leader == NULL ? 0 : leader->at.serial) && !cursor->at.stinger &&
            cursor->slot >= 0) {
            leader = cursor;
        }
    }
    return leader;
}

static int32_t step(void *context) {
    atc_live *live = &((atc_engine *)context)->live;
    int64_t frames = atc_live_follow_director(live);
    frames = atc_min64(frames, follow_timeline(live));
    frames = atc_min64(frames, locate(live, leading_cursor(live), &live->contexts[0]));
    frames = atc_min64(frames, locate(live, newest_stinger(live), &live->contexts[1]));
    return (int32_t)atc_min64(frames, ATC_RACK_FRAMES);
}

static void mix(void *context, float *out, int32_t frames) {
    atc_live *live = &((atc_engine *)context)->live;
    for (int32_t i = 0; i < ATC_HAND_CHANNEL; i++) {
        if (live->cursors[i].at.serial != 0) {
            atc_band_play(live->band, &live->cursors[i].at, frames);
        }
    }
    live->playhead += live->timeline != NULL ? frames : 0;
    atc_band_mix(live->band, live->contexts, frames);
    if (live->adaptive) {
        atc_live_mix_layers(live, out, frames);
    } else {
        atc_band_sum(live->band, out, frames);
    }
    // The master's inserts cannot be baked, so adaptive play does without them.
    atc_band_master(live->band, live->adaptive ? NULL : &live->contexts[0], out, frames);
    atc_engine_publish(context);
}

atc_performer atc_engine_performer(atc_engine *engine) {
    return (atc_performer){engine, begin, step, mix};
}
