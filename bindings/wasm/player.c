#include "bridge.h"

atc_player *web_player_open(const void *pack, size_t size, int32_t sample_rate, double seed) {
    const atc_host host = web_host();
    atc_music_options music_options = atc_music_options_defaults();
    music_options.host = &host;
    atc_music *music = NULL;
    if (atc_music_open_memory(pack, size, &music_options, &music) != ATC_OK) {
        return NULL;
    }
    atc_player_options options = atc_player_options_defaults();
    options.sample_rate = sample_rate;
    options.seed = (uint64_t)seed;
    // The pack is in memory, so a read is a copy: nothing can wait, and nothing is ever late.
    options.streaming = ATC_STREAMING_OFFLINE;
    atc_player *player = NULL;
    (void)atc_player_create(music, &options, &player);
    atc_music_close(music);
    return player;
}

const atc_timing *web_timing(atc_quantum quantum, int32_t every, double fade_out_beats,
                             double fade_in_beats, atc_fade_curve fade_curve, atc_entry entry,
                             const char *entry_marker) {
    static atc_timing timing;
    timing = (atc_timing){.size = sizeof timing,
                          .quantum = quantum,
                          .every = every,
                          .fade_out_beats = fade_out_beats,
                          .fade_in_beats = fade_in_beats,
                          .fade_curve = fade_curve,
                          .entry = entry,
                          .entry_marker = entry_marker};
    return &timing;
}

const double *web_player_section(atc_player *player, int32_t index) {
    atc_section_info section;
    if (atc_music_get_section(atc_player_music(player), index, &section) != ATC_OK) {
        return NULL;
    }
    return WEB_ROW(WEB_ADDRESS(section.id), WEB_ADDRESS(section.name), section.kind, section.loop,
                   section.bars);
}

const double *web_player_layer(atc_player *player, int32_t index) {
    atc_layer_info layer;
    if (atc_music_get_layer(atc_player_music(player), index, &layer) != ATC_OK) {
        return NULL;
    }
    return WEB_ROW(WEB_ADDRESS(layer.id), WEB_ADDRESS(layer.name));
}

const double *web_player_parameter(atc_player *player, int32_t index) {
    atc_parameter_info parameter;
    if (atc_music_get_parameter(atc_player_music(player), index, &parameter) != ATC_OK) {
        return NULL;
    }
    return WEB_ROW(WEB_ADDRESS(parameter.name), parameter.min, parameter.max,
                   parameter.default_value, parameter.label_count, WEB_ADDRESS(parameter.labels));
}

const double *web_player_poll(atc_player *player) {
    atc_event event;
    if (!atc_player_poll(player, &event)) {
        return NULL;
    }
    return WEB_ROW(event.type, (double)event.frame, (double)event.at, WEB_ADDRESS(event.name),
                   event.bar, event.beat);
}

const double *web_player_position(atc_player *player) {
    atc_position now;
    if (atc_player_get_position(player, &now) != ATC_OK) {
        return NULL;
    }
    return WEB_ROW(now.state, (double)now.frame, WEB_ADDRESS(now.name), (double)now.pass, now.bar,
                   now.beat, now.beat_fraction, now.tempo, now.numerator, now.denominator);
}

const double *web_player_pending(atc_player *player) {
    atc_pending pending;
    if (!atc_player_get_pending(player, &pending)) {
        return NULL;
    }
    return WEB_ROW(WEB_ADDRESS(pending.name), (double)pending.at);
}
