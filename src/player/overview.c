#include "attacca/overview.h"

#include "base/sized.h"
#include "player/player.h"

atc_status atc_player_overview_sized(atc_player *player, atc_overview *overview, size_t size) {
    atc_position position;
    atc_pending pending;
    atc_music_info info;
    ATC_TRY(overview == NULL ? ATC_INVALID_ARGUMENT : atc_player_get_position(player, &position));
    ATC_TRY(atc_music_get_info(atc_player_music(player), &info));
    const bool has_pending = atc_player_get_pending(player, &pending);
    // The position lags the last render, and the countdown must lag with it.
    if (position.state != ATC_STATE_PAUSED) {
        pending.seconds = (double)(pending.at - position.frame) / player->options.sample_rate;
    }
    atc_overview found = {
        .music = atc_player_music(player),
        .state = position.state,
        .section = position.name,
        .bar = position.bar,
        .beat = position.beat,
        .beat_fraction = position.beat_fraction,
        .seconds = position.seconds,
        .tempo = position.tempo,
        .pending = has_pending,
        .pending_section = pending.name,
        .pending_rule = pending.rule,
        .pending_seconds = pending.at < 0 ? -1 : pending.seconds,
        .layer_count = atc_min32(info.layer_count, ATC_OVERVIEW_LAYERS),
        .parameter_count = atc_min32(info.parameter_count, ATC_OVERVIEW_PARAMETERS),
    };
    for (int32_t i = 0; i < found.layer_count; i++) {
        atc_layer_state layer = {0};
        (void)atc_player_get_layer(player, i, &layer);
        found.layer_gains[i] = layer.gain;
        found.layer_cutoffs[i] = layer.cutoff_hz;
        found.layer_peaks[i] = layer.peak;
    }
    for (int32_t i = 0; i < found.parameter_count; i++) {
        (void)atc_player_get_index(player, i, &found.targets[i], &found.values[i]);
    }
    atc_sized_write(overview, size, &found, sizeof found);
    return ATC_OK;
}
