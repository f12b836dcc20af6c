// The mixer's own operations, as the control thread asks for them.
#include "mixer/mixer.h"

#include "base/maths.h"
#include "base/sized.h"

#include <math.h>

static bool has_bus(const atc_mixer *mixer, int32_t bus) {
    return mixer != NULL && bus >= 0 && bus < mixer->options.bus_count;
}

atc_status atc_mixer_start(atc_mixer *mixer, atc_sound *sound, const atc_play_options *options,
                           const atc_pulse *pulse, const atc_moment *moment,
                           atc_operation *operation) {
    atc_play_options play = atc_play_options_defaults();
    ATC_TRY(atc_sized_read(&play, sizeof play, options));
    atc_mixer_request *request = NULL;
    ATC_TRY(has_bus(mixer, play.bus)
                ? atc_request_begin(mixer, ATC_ASK_START, pulse, moment, &request)
                : ATC_INVALID_ARGUMENT);
    request->bus = play.bus;
    request->aim = play.replace;
    const atc_track track = {.layers = &(atc_track_layer){.sound = sound, .gain_db = play.gain_db},
                             .layer_count = 1,
                             .loop = play.loop,
                             .loop_start = play.loop_start,
                             .loop_end = play.loop_end};
    return atc_request_end(mixer, request, atc_request_add_voices(mixer, request, &track, 0),
                           operation);
}

atc_status atc_mixer_play(atc_mixer *mixer, atc_sound *sound, const atc_play_options *options,
                          const atc_moment *moment, atc_operation *operation) {
    return atc_mixer_start(mixer, sound, options, NULL, moment, operation);
}

atc_status atc_mixer_ask(atc_mixer *mixer, atc_wish wish, const atc_moment *moment,
                         atc_operation *operation) {
    atc_mixer_request *request = NULL;
    ATC_TRY(has_bus(mixer, wish.bus)
                ? atc_request_begin(mixer, wish.type, wish.pulse, moment, &request)
                : ATC_INVALID_ARGUMENT);
    request->aim = wish.aim;
    request->bus = wish.bus;
    request->value = wish.value;
    request->duck = wish.duck;
    return atc_request_end(mixer, request, ATC_OK, operation);
}

atc_status atc_mixer_stop(atc_mixer *mixer, atc_operation started, const atc_moment *moment,
                          atc_operation *operation) {
    return atc_mixer_ask(mixer, (atc_wish){ATC_ASK_SILENCE, .aim = started}, moment, operation);
}

atc_status atc_mixer_set_gain(atc_mixer *mixer, atc_operation started, float decibels,
                              const atc_moment *moment, atc_operation *operation) {
    atc_wish wish = {ATC_ASK_GAIN, .aim = started};
    ATC_TRY(atc_read_gain(decibels, &wish.value));
    return atc_mixer_ask(mixer, wish, moment, operation);
}

atc_status atc_mixer_set_bus_gain(atc_mixer *mixer, int32_t bus, float decibels,
                                  const atc_moment *moment, atc_operation *operation) {
    atc_wish wish = {ATC_ASK_BUS_GAIN, .bus = bus};
    ATC_TRY(atc_read_gain(decibels, &wish.value));
    return atc_mixer_ask(mixer, wish, moment, operation);
}

atc_status atc_mixer_pause_bus(atc_mixer *mixer, int32_t bus, bool paused, const atc_moment *moment,
                               atc_operation *operation) {
    return atc_mixer_ask(mixer, (atc_wish){ATC_ASK_BUS_PAUSE, .bus = bus, .value = paused ? 0 : 1},
                         moment, operation);
}

static atc_status read_ducking(const atc_mixer *mixer, int32_t bus, const atc_ducking *given,
                               atc_duck_settings *duck) {
    atc_ducking ducking = atc_ducking_defaults();
    ATC_TRY(atc_sized_read(&ducking, sizeof ducking, given));
    const double seconds[] = {ducking.attack_seconds, ducking.hold_seconds,
                              ducking.release_seconds};
    double frames[ATC_COUNT(seconds)];
    for (size_t i = 0; i < ATC_COUNT(seconds); i++) {
        ATC_TRY(seconds[i] >= 0 && seconds[i] <= ATC_MAX_FADE_SECONDS ? ATC_OK
                                                                      : ATC_INVALID_ARGUMENT);
        frames[i] = round(seconds[i] * mixer->options.sample_rate);
    }
    if (!has_bus(mixer, ducking.under_bus) || ducking.under_bus == ATC_MASTER_BUS ||
        ducking.under_bus == bus || !(ducking.depth_db < 0)) {
        return ATC_INVALID_ARGUMENT;
    }
    duck->under = ducking.under_bus;
    ATC_TRY(atc_read_gain(ducking.threshold_db, &duck->threshold));
    ATC_TRY(atc_read_gain(ducking.depth_db, &duck->floor));
    // A smaller step would be lost when it is added to a gain near 1.
    duck->attack_step = (float)fmax((1 - duck->floor) / fmax(frames[0], 1), 0x1p-23);
    duck->release_step = (float)fmax((1 - duck->floor) / fmax(frames[2], 1), 0x1p-23);
    duck->hold_frames = (int32_t)frames[1];
    return ATC_OK;
}

atc_status atc_mixer_duck_bus(atc_mixer *mixer, int32_t bus, const atc_ducking *ducking,
                              const atc_moment *moment, atc_operation *operation) {
    atc_wish wish = {ATC_ASK_BUS_DUCK, .bus = bus};
    if (!has_bus(mixer, bus) || bus == ATC_MASTER_BUS) {
        return ATC_INVALID_ARGUMENT;
    }
    if (ducking != NULL) {
        ATC_TRY(read_ducking(mixer, bus, ducking, &wish.duck));
    }
    return atc_mixer_ask(mixer, wish, moment, operation);
}
