// Creating and destroying a player.
#include "player/player.h"

#include "base/options.h"
#include "base/sized.h"

#include <math.h>

enum {
    MOST_QUEUED = 1 << 20,
    MOST_SECONDS = 60
};

static atc_status check_options(const atc_music *music, atc_player_options *options) {
    atc_reporter reporter = {.host = &music->host};
    options->sample_rate =
        options->sample_rate == 0 ? music->plan.sample_rate : options->sample_rate;
    const atc_option_range ranges[] = {
        {"sample_rate", options->sample_rate, ATC_MIN_SAMPLE_RATE, ATC_MAX_SAMPLE_RATE},
        {"streaming", options->streaming, ATC_STREAMING_THREAD, ATC_STREAMING_OFFLINE},
        {"latency_seconds", options->latency_seconds, 0, MOST_SECONDS},
        {"read_ahead_seconds", options->read_ahead_seconds, 0, MOST_SECONDS},
        {"max_voices", options->max_voices, ATC_MIN_VOICES, ATC_MAX_VOICES},
        {"command_capacity", options->command_capacity, 1, MOST_QUEUED},
        {"event_capacity", options->event_capacity, 1, MOST_QUEUED},
        {"timed_capacity", options->timed_capacity, 1, MOST_QUEUED},
        {"record_capacity", options->record_capacity, 0, MOST_QUEUED},
    };
    ATC_TRY(atc_check_options(&reporter, "atc_player_options", ranges, ATC_COUNT(ranges)));
    return atc_check_cpu_option(&reporter, &options->cpu);
}

static atc_status build(atc_player *player, atc_music *music) {
    const atc_player_options *options = &player->options;
    ATC_TRY(atc_ring_init(&player->commands, &player->arena, (uint32_t)options->command_capacity,
                          sizeof(atc_command)));
    ATC_TRY(atc_ring_init(&player->events, &player->arena, (uint32_t)options->event_capacity,
                          sizeof(atc_queued_event)));
    ATC_TRY(atc_ring_init(&player->recorded, &player->arena,
                          (uint32_t)atc_max32(options->record_capacity, 1),
                          sizeof(atc_timed_command)));
    ATC_TRY(atc_ring_init(&player->timed, &player->arena, (uint32_t)options->timed_capacity,
                          sizeof(atc_timed_command)));
    player->control.due = ATC_NOW;
    ATC_TRY(atc_converter_init(&player->audio.converter, &player->arena, music->plan.sample_rate,
                               options->sample_rate, options->cpu));
    ATC_TRY(atc_deck_create(music, options, atc_player_sink(player), &player->control.deck));
    player->audio.deck = player->control.deck;
    atomic_store(&player->decks, player->control.deck);
    player->audio.output.volume = atc_ramp_holding(1);
    player->audio.output.presence = atc_ramp_holding(1);
    atc_triple_init(&player->snapshots.turns);
    atc_player_note_course(player);
    atc_player_publish(player, 0);
    return atc_player_set_latency(player, options->latency_seconds);
}

atc_status atc_player_create(atc_music *music, const atc_player_options *options,
                             atc_player **player) {
    if (player == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *player = NULL;
    if (music == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_player_options checked = atc_player_options_defaults();
    ATC_TRY(atc_sized_read(&checked, sizeof checked, options));
    ATC_TRY(check_options(music, &checked));
    atc_player *created = atc_allocate(&music->host, 1, sizeof *created);
    if (created == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    created->host = music->host;
    created->arena = (atc_arena){.host = &created->host};
    created->options = checked;
    const atc_status status = build(created, music);
    if (status != ATC_OK) {
        atc_player_destroy(created);
        return status;
    }
    *player = created;
    return ATC_OK;
}

void atc_player_destroy(atc_player *player) {
    if (player != NULL) {
        const atc_host host = player->host;
        if (player->control.guest.context != NULL) {
            player->control.guest.end(player->control.guest.context);
        }
        for (atc_deck *deck = atomic_load(&player->decks); deck != NULL;) {
            atc_deck *older = deck->older;
            atc_deck_destroy(deck);
            deck = older;
        }
        atc_arena_free(&player->arena);
        atc_release(&host, player);
    }
}

atc_status atc_player_set_latency(atc_player *player, double seconds) {
    if (player == NULL || !(seconds >= 0 && seconds <= MOST_SECONDS)) {
        return ATC_INVALID_ARGUMENT;
    }
    player->control.latency = llround(seconds * player->options.sample_rate);
    return ATC_OK;
}
