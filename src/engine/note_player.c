#include "engine/note_player.h"

#include "base/util.h"

enum {
    RELEASE_VELOCITY = 64,
    CC_HOLD_2 = 69,
    MOST_CHASE_MESSAGES = ATC_CHASE_MOST_MESSAGES / ATC_MIDI_CHANNELS,
};

static const uint8_t pedals[] = {ATC_CC_SUSTAIN, ATC_CC_SOSTENUTO, CC_HOLD_2};

static int32_t channel_of(const atc_note_player *player, int32_t cursor) {
    return player->is_plugin ? 0 : cursor;
}

// A crowded block's messages come a little early, rather than never.
static void make_room(atc_note_player *player, int32_t count) {
    if (player->message_count + count > ATC_MOST_BLOCK_MESSAGES) {
        atc_instrument_render(player->made.instrument, player->messages,
                              (size_t)player->message_count, (float[2]){0}, 0);
        player->message_count = 0;
    }
}

static uint32_t rank(const atc_message *message) {
    return 2 * message->offset + (message->type != ATC_MESSAGE_NOTE_OFF);
}

static void post(atc_note_player *player, atc_message message) {
    make_room(player, 1);
    int32_t at = player->message_count++;
    for (; at > 0 && rank(&player->messages[at - 1]) > rank(&message); at--) {
        player->messages[at] = player->messages[at - 1];
    }
    player->messages[at] = message;
}

static void control(atc_note_player *player, atc_message message) {
    player->controlled = true;
    atc_chase_note(&player->chase, &message);
    post(player, message);
}

static void strike(atc_note_player *player, int32_t cursor, atc_message note, int64_t frames) {
    if (player->held_count == ATC_MOST_HELD_NOTES) {
        return;
    }
    // Plugins take note ids as signed.
    player->last_id = player->last_id % INT32_MAX + 1;
    note.note_id = player->last_id;
    const int64_t on = player->now + note.offset;
    player->held[player->held_count++] =
        (atc_held_note){on, on + frames, note.note_id, note.number, (uint8_t)cursor};
    post(player, note);
}

static void lift(const atc_note_player *player, atc_held_note *note) {
    note->off = atc_max64(player->now, note->on + 1);
}

void atc_note_player_release(atc_note_player *player, const atc_song_cursor *cursor) {
    if (player->joined[cursor->channel] != cursor->serial) {
        return;
    }
    player->joined[cursor->channel] = 0;
    for (int32_t i = 0; i < player->held_count; i++) {
        if (player->held[i].cursor == cursor->channel) {
            lift(player, &player->held[i]);
        }
    }
    const int32_t channel = channel_of(player, cursor->channel);
    for (size_t i = 0; i < ATC_COUNT(pedals); i++) {
        if (player->chase.channels[channel].controllers[pedals[i]] > 0) {
            control(player, atc_message_make(ATC_MESSAGE_CONTROL, channel, pedals[i], 0));
        }
    }
    // Whoever shares the channel now has it to themselves.
    if (player->is_plugin) {
        memset((void *)player->chased, 0, sizeof player->chased);
    }
}

void atc_note_player_fade(atc_note_player *player, const atc_song_cursor *cursor, float level,
                          int32_t frames) {
    if (!player->is_plugin) {
        post(player, atc_message_channel_gain(cursor->channel, level, (uint32_t)frames));
    }
}

void atc_note_player_cut(atc_note_player *player, const atc_song_cursor *cursor) {
    if (cursor == NULL) {
        post(player, atc_message_make(ATC_MESSAGE_SILENCE_ALL, 0, 0, 0));
    } else if (!player->is_plugin) {
        post(player, atc_message_make(ATC_MESSAGE_CONTROL, cursor->channel, ATC_CC_SOUND_OFF, 0));
    }
}

// The synthesizer cannot be made to start on a General MIDI program, so it is sent that.
static bool needs_program(const atc_song_instrument *instrument) {
    return instrument->kind == ATC_SONG_FM && instrument->voice == NULL &&
           instrument->preset == NULL && instrument->program > 0;
}

// The chase would put back General MIDI's defaults, where a track's instrument has its own.
static void restore_defaults(const atc_song_instrument *instrument, const atc_chased_channel *was,
                             atc_chased_channel *wanted) {
    const bool synthesizer = instrument->kind == ATC_SONG_FM || instrument->kind == ATC_SONG_ZZFX;
    if (synthesizer && was->controllers[ATC_CC_VOLUME] >= 0 &&
        wanted->controllers[ATC_CC_VOLUME] < 0) {
        wanted->controllers[ATC_CC_VOLUME] = 127;
    }
    if (needs_program(instrument) && wanted->program < 0) {
        wanted->program = (float)instrument->program;
    }
    if (instrument->kind != ATC_SONG_SAMPLER) {
        return;
    }
    const float bank = instrument->bank < ATC_MIDI_NUMBERS ? (float)instrument->bank : -1;
    if (was->program >= 0 && wanted->program < 0) {
        wanted->program = (float)instrument->program;
    }
    if (was->controllers[ATC_CC_BANK] >= 0) {
        wanted->program_bank[0] = wanted->program_bank[0] < 0 ? bank : wanted->program_bank[0];
        float *select = &wanted->controllers[ATC_CC_BANK];
        *select = *select < 0 ? bank : *select;
    }
}

static void chase(atc_note_player *player, const atc_song_track *track, int32_t cursor,
                  const atc_slice *slice) {
    player->chased[cursor] = track->events;
    if (!player->controlled && track->event_count == track->note_count &&
        !needs_program(&track->instrument)) {
        return;
    }
    player->controlled = true;
    const int32_t channel = channel_of(player, cursor);
    const atc_chased_channel was = player->chase.channels[channel];
    atc_chase wanted;
    atc_chase_clear(&wanted);
    atc_slice_chase(slice, track, channel, &wanted);
    restore_defaults(&track->instrument, &was, &wanted.channels[channel]);
    for (int32_t i = 0; i < ATC_MIDI_CHANNELS; i++) {
        wanted.channels[i] = i == channel ? wanted.channels[i] : player->chase.channels[i];
    }

    make_room(player, MOST_CHASE_MESSAGES);
    atc_outbox outbox = {.messages = &player->messages[player->message_count],
                         .capacity = MOST_CHASE_MESSAGES};
    atc_chase_move(&player->chase, &wanted, &outbox);
    for (size_t i = 0; i < outbox.count; i++) {
        post(player, outbox.messages[i]);
    }
    for (size_t i = 0; i < ATC_COUNT(pedals) && cursor != ATC_HAND_CHANNEL; i++) {
        const float value = wanted.channels[channel].controllers[pedals[i]];
        if (value != was.controllers[pedals[i]]) {
            post(player,
                 atc_message_make(ATC_MESSAGE_CONTROL, channel, pedals[i], value < 0 ? 0 : value));
        }
    }
}

static atc_message message_of(const atc_note_player *player, int32_t cursor,
                              const atc_song_event *event) {
    return atc_message_make(event->type, channel_of(player, cursor), event->number, event->value);
}

static void join(atc_note_player *player, const atc_song_track *track,
                 const atc_song_cursor *cursor, const atc_slice *slice, int64_t now) {
    const atc_ramp *level = &cursor->level;
    player->joined[cursor->channel] = cursor->serial;
    atc_note_player_fade(player, cursor, atc_ramp_value(level, now), 0);
    if (atc_ramp_moving(level, now)) {
        atc_note_player_fade(player, cursor, level->to, (int32_t)(level->end - now));
    }
    chase(player, track, cursor->channel, slice);
    for (atc_placed_event note = {0};
         cursor->strikes_held && atc_slice_next_held(slice, track, &note);) {
        strike(player, cursor->channel, message_of(player, cursor->channel, note.event),
               note.end - slice->from);
    }
}

void atc_note_player_play(atc_note_player *player, const atc_song_track *track,
                          const atc_song_cursor *cursor, const atc_slice *slice, int64_t now) {
    if (player->joined[cursor->channel] != cursor->serial) {
        join(player, track, cursor, slice, now);
    } else if (player->chased[cursor->channel] != track->events) {
        chase(player, track, cursor->channel, slice);
    }
    for (atc_placed_event placed = {0}; atc_slice_next_event(slice, track, &placed);) {
        atc_message message = message_of(player, cursor->channel, placed.event);
        message.offset = (uint32_t)(placed.frame - slice->from);
        if (message.type == ATC_MESSAGE_NOTE_ON) {
            strike(player, cursor->channel, message, placed.end - placed.frame);
        } else {
            control(player, message);
        }
    }
}

// A hand plays the sound that the track's first note has.
static void set_up_hand(atc_note_player *player, const atc_song_track *track,
                        const atc_passage *timeline) {
    if (!player->is_plugin &&
        (player->chased[ATC_HAND_CHANNEL] != track->events || !player->controlled)) {
        const int64_t first = atc_passage_first_sound(timeline, track);
        const int64_t after = first == ATC_NEVER ? 1 : first + 1;
        const atc_slice slice = atc_slice_of(timeline, after, after);
        chase(player, track, ATC_HAND_CHANNEL, &slice);
    }
}

void atc_note_player_send(atc_note_player *player, const atc_song_track *track,
                          const atc_passage *timeline, atc_message message) {
    set_up_hand(player, track, timeline);
    message.channel = (uint8_t)channel_of(player, ATC_HAND_CHANNEL);
    if (message.type > ATC_MESSAGE_NOTE_ON) {
        post(player, message);
    } else if (message.type == ATC_MESSAGE_NOTE_ON && message.value > 0) {
        strike(player, ATC_HAND_CHANNEL, message, ATC_NEVER);
    } else {
        for (int32_t i = 0; i < player->held_count; i++) {
            atc_held_note *note = &player->held[i];
            if (note->cursor == ATC_HAND_CHANNEL && note->key == message.number) {
                lift(player, note);
            }
        }
    }
}

static void end_notes(atc_note_player *player, int32_t frames) {
    int32_t kept = 0;
    for (int32_t i = 0; i < player->held_count; i++) {
        const atc_held_note note = player->held[i];
        if (note.off >= player->now + frames) {
            player->held[kept++] = note;
            continue;
        }
        atc_message off = atc_message_make(ATC_MESSAGE_NOTE_OFF, channel_of(player, note.cursor),
                                           note.key, RELEASE_VELOCITY);
        off.offset = (uint32_t)(note.off - player->now);
        off.note_id = note.id;
        post(player, off);
    }
    player->held_count = kept;
}

void atc_note_player_render(atc_note_player *player, const atc_effect_context *context, float *out,
                            int32_t frames) {
    end_notes(player, frames);
    if (player->made.locate != NULL) {
        player->made.locate(player->made.context, context);
    }
    atc_instrument_render(player->made.instrument, player->messages, (size_t)player->message_count,
                          out, (size_t)frames);
    player->message_count = 0;
    player->now += frames;
}

bool atc_note_player_is_sounding(const atc_note_player *player) {
    return player->held_count > 0 || atc_instrument_is_sounding(player->made.instrument);
}
