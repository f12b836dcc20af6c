// The player's decks as the other threads see them: added by reloading, pumped, and freed.
#include "player/player.h"

#include "director/memory.h"

// No later command mentions the deck.
static void mark_commands(atc_player *player, atc_deck *deck) {
    deck->commands_until = atc_ring_written(&player->commands);
    deck->timed_until = atc_ring_written(&player->timed);
}

atc_status atc_player_enlist(atc_player *player, atc_command_type type, atc_deck *deck) {
    deck->older = atomic_load(&player->decks);
    deck->generation = deck->older->generation + 1;
    const atc_status status = atc_player_queue(player, &(atc_command){.type = type, .deck = deck});
    if (status != ATC_OK) {
        atc_deck_destroy(deck);
        return status;
    }
    atomic_store(&player->decks, deck);
    mark_commands(player, deck);
    return ATC_OK;
}

void atc_player_control_deck(atc_player *player, atc_deck *deck) {
    mark_commands(player, player->control.deck);
    player->control.deck = deck;
}

// Any deck that is still alive may be the one playing when the new one takes over.
static size_t handover_bytes(atc_player *player) {
    size_t bytes = 0;
    for (const atc_deck *deck = atomic_load(&player->decks); deck != NULL; deck = deck->older) {
        const size_t needed = atc_memory_capacity(&deck->music->plan);
        bytes = needed > bytes ? needed : bytes;
    }
    return bytes;
}

atc_status atc_player_reload(atc_player *player, atc_music *music) {
    if (player == NULL || music == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const int32_t rate = player->control.deck->music->plan.sample_rate;
    if (music->plan.sample_rate != rate) {
        atc_reporter reporter = {.host = &player->host, .file = music->path, .place = "sampleRate"};
        return ATC_FAIL(&reporter, ATC_UNSUPPORTED, "reload-rate", "start a new player to hear it",
                        "the music is now at %d Hz, and the player is mixing at %d Hz",
                        (int)music->plan.sample_rate, (int)rate);
    }
    atc_player_free_retired_decks(player);
    atc_deck *deck = NULL;
    ATC_TRY(atc_deck_create(music, &player->options, atc_player_sink(player), &deck));
    deck->handover_bytes = handover_bytes(player);
    deck->handover_buffer = atc_arena_allocate_raw(&deck->arena, deck->handover_bytes, 1);
    if (deck->handover_buffer == NULL) {
        atc_deck_destroy(deck);
        return ATC_OUT_OF_MEMORY;
    }
    return atc_player_enlist(player, ATC_COMMAND_RELOAD, deck);
}

atc_music *atc_player_music(atc_player *player) {
    return player == NULL ? NULL : player->control.deck->music;
}

static bool is_forgotten(atc_player *player, atc_deck *deck) {
    return deck != player->control.deck && atomic_load(&deck->retired) &&
           atc_ring_passed(&player->commands, deck->commands_until) &&
           atc_ring_passed(&player->timed, deck->timed_until) &&
           atc_ring_passed(&player->events, deck->events_until) &&
           atc_ring_passed(&player->recorded, deck->recorded_until);
}

// The newest deck is never retired, so the list keeps its head.
void atc_player_free_retired_decks(atc_player *player) {
    atc_deck *newer = atomic_load(&player->decks);
    while (newer->older != NULL) {
        atc_deck *deck = newer->older;
        if (!is_forgotten(player, deck) || atomic_exchange(&player->decks_in_use, true)) {
            newer = deck;
            continue;
        }
        newer->older = deck->older;
        atomic_store(&player->decks_in_use, false);
        atc_deck_destroy(deck);
    }
}

int32_t atc_player_pump(atc_player *player, int32_t max_pages) {
    if (player == NULL || player->options.streaming != ATC_STREAMING_PUMPED) {
        return 0;
    }
    // The control thread holds the flag only to move one pointer.
    while (atomic_exchange(&player->decks_in_use, true)) {
    }
    const int32_t limit = max_pages > 0 ? max_pages : INT32_MAX;
    int32_t pages = 0;
    for (int32_t before = -1; before < pages;) {
        before = pages;
        for (atc_deck *deck = atomic_load(&player->decks); deck != NULL && pages < limit;
             deck = deck->older) {
            pages +=
                deck->reads_ahead && atc_loader_load_next(&deck->lanes.pool.cache.loader) ? 1 : 0;
        }
    }
    atomic_store(&player->decks_in_use, false);
    return pages;
}
