// One deck giving way to another on the audio side, after a reload or a restore.
#include "player/player.h"

#include "director/handover.h"
#include "director/memory.h"

static void let_leave(atc_audio_side *audio, atc_deck *deck) {
    deck->next_leaving = audio->leaving;
    audio->leaving = deck;
}

static void silence(atc_deck *deck) {
    atc_voices *voices = &deck->director.voices;
    while (voices->used != 0) {
        uint64_t rest = voices->used;
        atc_voices_remove(voices, atc_take_bit(&rest));
    }
    deck->director.wake = ATC_NEVER;
}

void atc_player_name_heir(atc_player *player, atc_deck *heir) {
    atc_audio_side *audio = &player->audio;
    if (audio->heir != NULL) {
        silence(audio->heir);
        let_leave(audio, audio->heir);
    }
    audio->heir = heir;
}

static void succeed(atc_audio_side *audio, atc_deck *deck) {
    const atc_deck *old = audio->deck;
    deck->mixer.metering = old->mixer.metering;
    deck->lanes.pool.starved_frames = old->lanes.pool.starved_frames;
    deck->lanes.pool.decoded_packets = old->lanes.pool.decoded_packets;
    let_leave(audio, audio->deck);
    audio->deck = deck;
    audio->entries_seen = deck->director.entries - 1;
}

// Positions are asked for a little in the past, and by then the old plan may be gone.
static void translate_history(atc_history *history, const atc_plan *plan) {
    for (size_t i = 0; i < ATC_COURSES_KEPT; i++) {
        atc_course *course = &history->courses[i];
        if (course->plan != NULL && course->section >= 0) {
            const atc_plan_section *section = &course->plan->sections[course->section];
            course->section = atc_section_of_kind(plan, section->id, section->kind);
        }
        course->plan = plan;
    }
}

bool atc_player_hand_over(atc_player *player) {
    atc_audio_side *audio = &player->audio;
    atc_deck *heir = audio->heir;
    int32_t voice = -1;
    // A performer can carry a pass on from anywhere; stems cannot.
    const bool midway = audio->performer.mix != NULL;
    if (!atc_director_can_hand_over(&heir->director, &audio->deck->director, midway, &voice) ||
        (voice >= 0 && !atc_deck_voice_ready(heir, voice))) {
        return false;
    }
    atc_director_hand_over(&heir->director, &audio->deck->director, heir->handover_buffer,
                           heir->handover_bytes);
    audio->heir = NULL;
    succeed(audio, heir);
    translate_history(&audio->history, &heir->music->plan);
    const atc_event event = atc_reloaded_event(heir->director.now);
    heir->sink.emit(player, heir, &event);
    return true;
}

void atc_player_adopt_restored(atc_player *player, atc_deck *deck) {
    atc_audio_side *audio = &player->audio;
    const atc_restored *restored = deck->restored;
    const atc_director *old = &audio->deck->director;
    deck->director.transitions = old->transitions;
    deck->director.misses = old->misses;
    deck->director.voices.stolen = old->voices.stolen;
    atc_player_name_heir(player, NULL);
    succeed(audio, deck);
    for (atc_deck *leaving = audio->leaving; leaving != NULL; leaving = leaving->next_leaving) {
        silence(leaving);
    }
    audio->output = restored->output;
    audio->clock_shift = restored->converter_frame - audio->output_frame;
    audio->hold_until = audio->output_frame + audio->converter.out_rate / 2;
    atc_converter_refill(&audio->converter, restored->window, restored->converter_frame,
                         restored->output.mix_frame);
    audio->history.oldest = audio->history.count;
    translate_history(&audio->history, &deck->music->plan);
    atc_player_note_course(player);
}

void atc_player_tend_other_decks(atc_player *player, int32_t frames) {
    atc_audio_side *audio = &player->audio;
    if (audio->heir != NULL) {
        atc_director_shadow(&audio->heir->director, &audio->deck->director);
        atc_deck_review(audio->heir);
        atc_deck_finish_render(audio->heir, frames);
    }
    for (atc_deck *deck = audio->leaving; deck != NULL; deck = deck->next_leaving) {
        atc_deck_finish_render(deck, frames);
    }
}

// After the snapshot, which from then on mentions none of them.
void atc_player_retire_silent_decks(atc_player *player) {
    for (atc_deck **link = &player->audio.leaving; *link != NULL;) {
        atc_deck *deck = *link;
        if (deck->director.voices.used != 0) {
            link = &deck->next_leaving;
            continue;
        }
        *link = deck->next_leaving;
        deck->events_until = atc_ring_written(&player->events);
        deck->recorded_until = atc_ring_written(&player->recorded);
        atomic_store(&deck->retired, true);
    }
}
