#include "crossfade.h"

#include "base/thread.h"
#include "measure.h"

static const char *const layer_ids[CROSSFADE_LAYERS] = {"l0", "l1", "l2", "l3",
                                                        "l4", "l5", "l6", "l7"};

static atc_curve_def curve_on(const char *layer, atc_curve_target target) {
    static const double volumes[] = {0, -24, 1, -6};
    static const double cutoffs[] = {0, 400, 1, 8000};
    atc_curve_def curve = atc_curve_def_defaults();
    curve.layer = layer;
    curve.target = target;
    curve.parameter = target == ATC_TARGET_VOLUME ? "level" : "tone";
    curve.points = target == ATC_TARGET_VOLUME ? volumes : cutoffs;
    curve.point_count = 2;
    return curve;
}

atc_music *crossfade_music(const atc_stem_def stems[CROSSFADE_LANES], int64_t length_frames) {
    atc_layer_def layers[CROSSFADE_LAYERS];
    atc_curve_def curves[2 * CROSSFADE_LAYERS];
    atc_stem_def named[CROSSFADE_LANES];
    atc_music_def def = atc_music_def_defaults();
    for (int32_t i = 0; i < CROSSFADE_LAYERS; i++) {
        layers[i] = atc_layer_def_defaults();
        layers[i].id = layer_ids[i];
        curves[def.curve_count++] = curve_on(layer_ids[i], ATC_TARGET_VOLUME);
        if (i % 2 == 1) {
            layers[i].filter = ATC_FILTER_LOWPASS;
            curves[def.curve_count++] = curve_on(layer_ids[i], ATC_TARGET_CUTOFF);
        }
    }
    for (int32_t i = 0; i < CROSSFADE_LANES; i++) {
        named[i] = stems[i];
        named[i].layer = layer_ids[i % CROSSFADE_LAYERS];
    }
    atc_section_def sections[2];
    atc_parameter_def parameters[2];
    for (int32_t i = 0; i < 2; i++) {
        sections[i] = atc_section_def_defaults();
        sections[i].id = i == 0 ? "a" : "b";
        sections[i].loop = true;
        sections[i].length_frames = length_frames;
        sections[i].stems = &named[i * CROSSFADE_LAYERS];
        sections[i].stem_count = CROSSFADE_LAYERS;
        parameters[i] = atc_parameter_def_defaults();
        parameters[i].name = i == 0 ? "level" : "tone";
        parameters[i].default_value = 0.5;
        parameters[i].seek_speed = 0.5;
    }
    def.tempo = 120;
    def.layers = layers;
    def.layer_count = CROSSFADE_LAYERS;
    def.curves = curves;
    def.sections = sections;
    def.section_count = 2;
    def.parameters = parameters;
    def.parameter_count = 2;
    atc_music *music = NULL;
    require(atc_music_create(&def, NULL, &music) == ATC_OK, "building the music");
    return music;
}

static void render_until(atc_player *player, uint64_t transitions) {
    float out[2 * 64];
    atc_stats stats = {0};
    while (stats.voices == 0 || stats.transitions < transitions) {
        atc_player_render(player, out, 64);
        (void)atc_player_pump(player, 0);
        atc_sleep_microseconds(1000);
        require(atc_player_get_stats(player, &stats) == ATC_OK, "reading statistics");
    }
}

void crossfade_begin(atc_player *player, double seconds) {
    atc_timing timing = atc_timing_defaults();
    timing.quantum = ATC_QUANTUM_IMMEDIATE;
    timing.fade_out_beats = 2 * seconds;
    timing.fade_in_beats = 2 * seconds;
    require(atc_player_play(player, NULL) == ATC_OK, "playing");
    render_until(player, 0);
    require(atc_player_goto(player, "b", &timing) == ATC_OK, "starting the crossfade");
    render_until(player, 1);
}

void crossfade_verify(atc_player *player, int32_t lanes) {
    atc_stats stats;
    require(atc_player_get_stats(player, &stats) == ATC_OK && stats.lanes == lanes &&
                stats.starved_frames == 0,
            "keeping every lane sounding");
}
