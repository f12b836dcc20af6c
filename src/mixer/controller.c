#include "mixer/mixer.h"

#include "base/sized.h"

struct atc_controller {
    atc_host host; // so that it may outlive its mixer
    atc_mixer *mixer;
    atc_pulse pulse;
    int32_t bus;
    uint64_t group;
};

atc_status atc_controller_create(atc_mixer *mixer, const atc_beat_grid *grid, int32_t bus,
                                 atc_controller **controller) {
    if (controller == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *controller = NULL;
    atc_pulse pulse;
    ATC_TRY(atc_pulse_read(grid, &pulse));
    if (mixer == NULL || pulse.sample_rate != mixer->options.sample_rate || bus < 0 ||
        bus >= mixer->options.bus_count) {
        return ATC_INVALID_ARGUMENT;
    }
    *controller = atc_allocate(&mixer->host, 1, sizeof **controller);
    if (*controller == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    **controller = (atc_controller){mixer->host, mixer, pulse, bus, ++mixer->control.last_id};
    return ATC_OK;
}

void atc_controller_destroy(atc_controller *controller) {
    if (controller != NULL) {
        const atc_host host = controller->host;
        atc_release(&host, controller);
    }
}

static bool is_intensity(float value) {
    return value >= 0 && value <= 1;
}

atc_status atc_controller_transition(atc_controller *controller, const atc_track *track,
                                     float intensity, const atc_moment *moment,
                                     atc_operation *operation) {
    atc_track read = atc_track_defaults();
    atc_track_layer layers[ATC_MAX_LAYERS];
    ATC_TRY(atc_sized_read(&read, sizeof read, track));
    if (controller == NULL || read.layers == NULL || read.layer_count < 1 ||
        read.layer_count > ATC_MAX_LAYERS || !is_intensity(intensity)) {
        return ATC_INVALID_ARGUMENT;
    }
    for (int32_t i = 0; i < read.layer_count; i++) {
        layers[i] = atc_track_layer_defaults();
        ATC_TRY(atc_sized_read_at(&layers[i], sizeof layers[i], read.layers, (size_t)i));
    }
    read.layers = layers;
    atc_mixer *mixer = controller->mixer;
    atc_mixer_request *request = NULL;
    ATC_TRY(atc_request_begin(mixer, ATC_ASK_START, &controller->pulse, moment, &request));
    request->bus = controller->bus;
    request->group = controller->group;
    request->aim = controller->group;
    return atc_request_end(mixer, request, atc_request_add_voices(mixer, request, &read, intensity),
                           operation);
}

static atc_status ask(atc_controller *controller, atc_ask type, float intensity,
                      const atc_moment *moment, atc_operation *operation) {
    if (controller == NULL || !is_intensity(intensity)) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_wish wish = {type, &controller->pulse, controller->group, .value = intensity};
    return atc_mixer_ask(controller->mixer, wish, moment, operation);
}

atc_status atc_controller_set_intensity(atc_controller *controller, float intensity,
                                        const atc_moment *moment, atc_operation *operation) {
    return ask(controller, ATC_ASK_INTENSITY, intensity, moment, operation);
}

atc_status atc_controller_stop(atc_controller *controller, const atc_moment *moment,
                               atc_operation *operation) {
    return ask(controller, ATC_ASK_SILENCE, 0, moment, operation);
}

atc_status atc_controller_cue(atc_controller *controller, atc_sound *sound, float gain_db,
                              const atc_moment *moment, atc_operation *operation) {
    if (controller == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_play_options options = atc_play_options_defaults();
    options.bus = controller->bus;
    options.gain_db = gain_db;
    return atc_mixer_start(controller->mixer, sound, &options, &controller->pulse, moment,
                           operation);
}
