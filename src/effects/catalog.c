#include "effects/catalog.h"

#include "base/util.h"
#include "effects/indexes.h"

#include <math.h>
#include <string.h>

// clang-format off
#define LINEAR(...) {__VA_ARGS__, ATC_EFFECT_NUMBER, false, NULL}
#define LOGARITHMIC(...) {__VA_ARGS__, ATC_EFFECT_NUMBER, true, NULL}
#define TOGGLE(id, label, on) {id, label, "", 0, 1, on, ATC_EFFECT_TOGGLE, false, NULL}
#define CHOICE(id, label, names, chosen) \
    {id, label, "", 0, (int32_t)ATC_COUNT(names) - 1, chosen, ATC_EFFECT_CHOICE, false, names}
#define TYPE(table, name) {#table, name, table, ATC_COUNT(table)}
// clang-format on

static const char *const divisions[] = {"4 beats",  "2 beats",   "1 beat",  "1/2 beat", "1/4 beat",
                                        "1/8 beat", "1/16 beat", "8 beats", "16 beats"};
static const char *const feels[] = {"straight", "dotted", "triplet"};
static const char *const shapes[] = {"sine", "triangle", "square", "saw up", "saw down", "random"};
static const char *const cut_slopes[] = {"6 dB", "12 dB", "24 dB", "48 dB"};
static const char *const filter_types[] = {"low-pass", "high-pass", "band-pass", "notch"};
static const char *const filter_slopes[] = {"12 dB", "24 dB"};
static const char *const phaser_stages[] = {"4 stages", "6 stages", "8 stages", "12 stages"};
static const char *const tremolo_modes[] = {"tremolo", "auto-pan"};
static const char *const saturation_types[] = {"tape", "tube", "soft"};
static const char *const distortion_types[] = {"overdrive", "hard", "fuzz", "fold"};

static const atc_effect_parameter eq[] = {
    [EQ_LOW_CUT_ON] = TOGGLE("lowCutOn", "Low cut", 0),
    [EQ_LOW_CUT_FREQ] = LOGARITHMIC("lowCutFreq", "Low cut frequency", "Hz", 10, 2000, 80),
    [EQ_LOW_CUT_SLOPE] = CHOICE("lowCutSlope", "Low cut slope", cut_slopes, 2),
    [EQ_LOW_SHELF_ON] = TOGGLE("lowShelfOn", "Low shelf", 1),
    [EQ_LOW_SHELF_FREQ] = LOGARITHMIC("lowShelfFreq", "Low shelf frequency", "Hz", 20, 2000, 100),
    [EQ_LOW_SHELF_GAIN] = LINEAR("lowShelfGain", "Low shelf gain", "dB", -24, 24, 0),
    [EQ_LOW_SHELF_Q] = LOGARITHMIC("lowShelfQ", "Low shelf Q", "", 0.3, 4, 0.71),
    [EQ_PEAK1_ON] = TOGGLE("peak1On", "Peak 1", 1),
    [EQ_PEAK1_FREQ] = LOGARITHMIC("peak1Freq", "Peak 1 frequency", "Hz", 20, 20000, 200),
    [EQ_PEAK1_GAIN] = LINEAR("peak1Gain", "Peak 1 gain", "dB", -24, 24, 0),
    [EQ_PEAK1_Q] = LOGARITHMIC("peak1Q", "Peak 1 Q", "", 0.1, 18, 1),
    [EQ_PEAK2_ON] = TOGGLE("peak2On", "Peak 2", 1),
    [EQ_PEAK2_FREQ] = LOGARITHMIC("peak2Freq", "Peak 2 frequency", "Hz", 20, 20000, 800),
    [EQ_PEAK2_GAIN] = LINEAR("peak2Gain", "Peak 2 gain", "dB", -24, 24, 0),
    [EQ_PEAK2_Q] = LOGARITHMIC("peak2Q", "Peak 2 Q", "", 0.1, 18, 1),
    [EQ_PEAK3_ON] = TOGGLE("peak3On", "Peak 3", 1),
    [EQ_PEAK3_FREQ] = LOGARITHMIC("peak3Freq", "Peak 3 frequency", "Hz", 20, 20000, 2500),
    [EQ_PEAK3_GAIN] = LINEAR("peak3Gain", "Peak 3 gain", "dB", -24, 24, 0),
    [EQ_PEAK3_Q] = LOGARITHMIC("peak3Q", "Peak 3 Q", "", 0.1, 18, 1),
    [EQ_PEAK4_ON] = TOGGLE("peak4On", "Peak 4", 1),
    [EQ_PEAK4_FREQ] = LOGARITHMIC("peak4Freq", "Peak 4 frequency", "Hz", 20, 20000, 6000),
    [EQ_PEAK4_GAIN] = LINEAR("peak4Gain", "Peak 4 gain", "dB", -24, 24, 0),
    [EQ_PEAK4_Q] = LOGARITHMIC("peak4Q", "Peak 4 Q", "", 0.1, 18, 1),
    [EQ_HIGH_SHELF_ON] = TOGGLE("highShelfOn", "High shelf", 1),
    [EQ_HIGH_SHELF_FREQ] =
        LOGARITHMIC("highShelfFreq", "High shelf frequency", "Hz", 500, 20000, 8000),
    [EQ_HIGH_SHELF_GAIN] = LINEAR("highShelfGain", "High shelf gain", "dB", -24, 24, 0),
    [EQ_HIGH_SHELF_Q] = LOGARITHMIC("highShelfQ", "High shelf Q", "", 0.3, 4, 0.71),
    [EQ_HIGH_CUT_ON] = TOGGLE("highCutOn", "High cut", 0),
    [EQ_HIGH_CUT_FREQ] = LOGARITHMIC("highCutFreq", "High cut frequency", "Hz", 1000, 22000, 16000),
    [EQ_HIGH_CUT_SLOPE] = CHOICE("highCutSlope", "High cut slope", cut_slopes, 2),
    [EQ_OUTPUT] = LINEAR("output", "Output", "dB", -24, 24, 0),
};

static const atc_effect_parameter filter[] = {
    [FILTER_TYPE] = CHOICE("type", "Type", filter_types, 0),
    [FILTER_CUTOFF] = LOGARITHMIC("cutoff", "Cutoff", "Hz", 20, 20000, 2000),
    [FILTER_RESONANCE] = LINEAR("resonance", "Resonance", "%", 0, 100, 20),
    [FILTER_SLOPE] = CHOICE("slope", "Slope", filter_slopes, 0),
    [FILTER_DRIVE] = LINEAR("drive", "Drive", "dB", 0, 24, 0),
    [FILTER_LFO_AMOUNT] = LINEAR("lfoAmount", "LFO amount", "octaves", 0, 4, 0),
    [FILTER_LFO_SYNC] = TOGGLE("lfoSync", "LFO sync", 1),
    [FILTER_LFO_DIVISION] = CHOICE("lfoDivision", "LFO division", divisions, 2),
    [FILTER_LFO_RATE] = LOGARITHMIC("lfoRate", "LFO rate", "Hz", 0.05, 20, 1),
    [FILTER_LFO_SHAPE] = CHOICE("lfoShape", "LFO shape", shapes, 0),
    [FILTER_MIX] = LINEAR("mix", "Mix", "%", 0, 100, 100),
};

static const atc_effect_parameter compressor[] = {
    [COMPRESSOR_THRESHOLD] = LINEAR("threshold", "Threshold", "dB", -60, 0, -18),
    [COMPRESSOR_RATIO] = LOGARITHMIC("ratio", "Ratio", "", 1, 20, 4),
    [COMPRESSOR_ATTACK] = LOGARITHMIC("attack", "Attack", "ms", 0.1, 200, 10),
    [COMPRESSOR_RELEASE] = LOGARITHMIC("release", "Release", "ms", 5, 2000, 120),
    [COMPRESSOR_KNEE] = LINEAR("knee", "Knee", "dB", 0, 24, 6),
    [COMPRESSOR_MAKEUP] = LINEAR("makeup", "Make-up", "dB", 0, 24, 0),
    [COMPRESSOR_AUTO_MAKEUP] = TOGGLE("autoMakeup", "Automatic make-up", 0),
    [COMPRESSOR_MIX] = LINEAR("mix", "Mix", "%", 0, 100, 100),
};

static const atc_effect_parameter limiter[] = {
    [LIMITER_GAIN] = LINEAR("gain", "Gain", "dB", 0, 24, 0),
    [LIMITER_CEILING] = LINEAR("ceiling", "Ceiling", "dB", -12, 0, -0.3),
    [LIMITER_RELEASE] = LOGARITHMIC("release", "Release", "ms", 1, 1000, 50),
};

static const atc_effect_parameter gate[] = {
    [GATE_THRESHOLD] = LINEAR("threshold", "Threshold", "dB", -80, 0, -40),
    [GATE_HYSTERESIS] = LINEAR("hysteresis", "Hysteresis", "dB", 0, 12, 3),
    [GATE_RANGE] = LINEAR("range", "Range", "dB", -80, 0, -80),
    [GATE_ATTACK] = LOGARITHMIC("attack", "Attack", "ms", 0.05, 50, 0.5),
    [GATE_HOLD] = LINEAR("hold", "Hold", "ms", 0, 500, 20),
    [GATE_RELEASE] = LOGARITHMIC("release", "Release", "ms", 5, 2000, 100),
};

static const atc_effect_parameter delay[] = {
    [DELAY_SYNC] = TOGGLE("sync", "Sync", 1),
    [DELAY_DIVISION] = CHOICE("division", "Division", divisions, 3),
    [DELAY_FEEL] = CHOICE("feel", "Feel", feels, 1),
    [DELAY_TIME] = LOGARITHMIC("time", "Time", "ms", 1, 4000, 375),
    [DELAY_FEEDBACK] = LINEAR("feedback", "Feedback", "%", 0, 95, 35),
    [DELAY_PING_PONG] = TOGGLE("pingPong", "Ping-pong", 0),
    [DELAY_LOW_CUT] = LOGARITHMIC("lowCut", "Low cut", "Hz", 20, 2000, 100),
    [DELAY_HIGH_CUT] = LOGARITHMIC("highCut", "High cut", "Hz", 1000, 20000, 8000),
    [DELAY_WIDTH] = LINEAR("width", "Width", "%", 0, 100, 100),
    [DELAY_MIX] = LINEAR("mix", "Mix", "%", 0, 100, 30),
};

static const atc_effect_parameter reverb[] = {
    [REVERB_PRE_DELAY] = LINEAR("preDelay", "Pre-delay", "ms", 0, 250, 20),
    [REVERB_SIZE] = LINEAR("size", "Size", "%", 0, 100, 60),
    [REVERB_DAMPING] = LINEAR("damping", "Damping", "%", 0, 100, 50),
    [REVERB_WIDTH] = LINEAR("width", "Width", "%", 0, 100, 100),
    [REVERB_LOW_CUT] = LOGARITHMIC("lowCut", "Low cut", "Hz", 20, 1000, 120),
    [REVERB_HIGH_CUT] = LOGARITHMIC("highCut", "High cut", "Hz", 1000, 20000, 12000),
    [REVERB_MIX] = LINEAR("mix", "Mix", "%", 0, 100, 25),
};

static const atc_effect_parameter chorus[] = {
    [CHORUS_SYNC] = TOGGLE("sync", "Sync", 0),
    [CHORUS_RATE] = LOGARITHMIC("rate", "Rate", "Hz", 0.02, 10, 0.8),
    [CHORUS_DIVISION] = CHOICE("division", "Division", divisions, 1),
    [CHORUS_DEPTH] = LINEAR("depth", "Depth", "%", 0, 100, 50),
    [CHORUS_DELAY] = LOGARITHMIC("delay", "Delay", "ms", 2, 40, 12),
    [CHORUS_FEEDBACK] = LINEAR("feedback", "Feedback", "%", 0, 80, 0),
    [CHORUS_WIDTH] = LINEAR("width", "Width", "%", 0, 100, 100),
    [CHORUS_MIX] = LINEAR("mix", "Mix", "%", 0, 100, 50),
};

static const atc_effect_parameter flanger[] = {
    [FLANGER_SYNC] = TOGGLE("sync", "Sync", 0),
    [FLANGER_RATE] = LOGARITHMIC("rate", "Rate", "Hz", 0.02, 10, 0.25),
    [FLANGER_DIVISION] = CHOICE("division", "Division", divisions, 0),
    [FLANGER_DEPTH] = LINEAR("depth", "Depth", "%", 0, 100, 70),
    [FLANGER_DELAY] = LOGARITHMIC("delay", "Delay", "ms", 0.1, 10, 1),
    [FLANGER_FEEDBACK] = LINEAR("feedback", "Feedback", "%", -95, 95, 50),
    [FLANGER_MIX] = LINEAR("mix", "Mix", "%", 0, 100, 50),
};

static const atc_effect_parameter phaser[] = {
    [PHASER_SYNC] = TOGGLE("sync", "Sync", 0),
    [PHASER_RATE] = LOGARITHMIC("rate", "Rate", "Hz", 0.02, 10, 0.5),
    [PHASER_DIVISION] = CHOICE("division", "Division", divisions, 1),
    [PHASER_DEPTH] = LINEAR("depth", "Depth", "%", 0, 100, 70),
    [PHASER_STAGES] = CHOICE("stages", "Stages", phaser_stages, 1),
    [PHASER_CENTER] = LOGARITHMIC("center", "Center", "Hz", 100, 8000, 800),
    [PHASER_FEEDBACK] = LINEAR("feedback", "Feedback", "%", -95, 95, 30),
    [PHASER_MIX] = LINEAR("mix", "Mix", "%", 0, 100, 50),
};

static const atc_effect_parameter tremolo[] = {
    [TREMOLO_MODE] = CHOICE("mode", "Mode", tremolo_modes, 0),
    [TREMOLO_SYNC] = TOGGLE("sync", "Sync", 1),
    [TREMOLO_DIVISION] = CHOICE("division", "Division", divisions, 3),
    [TREMOLO_FEEL] = CHOICE("feel", "Feel", feels, 0),
    [TREMOLO_RATE] = LOGARITHMIC("rate", "Rate", "Hz", 0.1, 20, 4),
    [TREMOLO_DEPTH] = LINEAR("depth", "Depth", "%", 0, 100, 50),
    [TREMOLO_SHAPE] = CHOICE("shape", "Shape", shapes, 0),
    [TREMOLO_PHASE] = LINEAR("phase", "Stereo phase", "degrees", 0, 180, 0),
};

static const atc_effect_parameter saturation[] = {
    [SATURATION_TYPE] = CHOICE("type", "Type", saturation_types, 0),
    [SATURATION_DRIVE] = LINEAR("drive", "Drive", "dB", 0, 36, 6),
    [SATURATION_BIAS] = LINEAR("bias", "Bias", "%", 0, 100, 0),
    [SATURATION_TONE] = LINEAR("tone", "Tone", "%", -100, 100, 0),
    [SATURATION_MIX] = LINEAR("mix", "Mix", "%", 0, 100, 100),
    [SATURATION_OUTPUT] = LINEAR("output", "Output", "dB", -24, 24, 0),
};

static const atc_effect_parameter distortion[] = {
    [DISTORTION_TYPE] = CHOICE("type", "Type", distortion_types, 0),
    [DISTORTION_DRIVE] = LINEAR("drive", "Drive", "dB", 0, 48, 18),
    [DISTORTION_TONE] = LOGARITHMIC("tone", "Tone", "Hz", 500, 20000, 6000),
    [DISTORTION_MIX] = LINEAR("mix", "Mix", "%", 0, 100, 100),
    [DISTORTION_OUTPUT] = LINEAR("output", "Output", "dB", -36, 12, -6),
};

static const atc_effect_parameter bitcrusher[] = {
    [BITCRUSHER_BITS] = LINEAR("bits", "Bits", "bits", 1, 24, 8),
    [BITCRUSHER_DOWNSAMPLE] = LOGARITHMIC("downsample", "Downsample", "", 1, 64, 4),
    [BITCRUSHER_MIX] = LINEAR("mix", "Mix", "%", 0, 100, 100),
};

static const atc_effect_parameter utility[] = {
    [UTILITY_GAIN] = LINEAR("gain", "Gain", "dB", -48, 24, 0),
    [UTILITY_PAN] = LINEAR("pan", "Pan", "%", -100, 100, 0),
    [UTILITY_WIDTH] = LINEAR("width", "Width", "%", 0, 200, 100),
    [UTILITY_INVERT_LEFT] = TOGGLE("invertLeft", "Invert left", 0),
    [UTILITY_INVERT_RIGHT] = TOGGLE("invertRight", "Invert right", 0),
    [UTILITY_MONO] = TOGGLE("mono", "Mono", 0),
};

const atc_effect_type atc_effect_types[ATC_EFFECT_TYPE_COUNT] = {
    TYPE(eq, "EQ"),
    TYPE(filter, "Filter"),
    TYPE(compressor, "Compressor"),
    TYPE(limiter, "Limiter"),
    TYPE(gate, "Gate"),
    TYPE(delay, "Delay"),
    TYPE(reverb, "Reverb"),
    TYPE(chorus, "Chorus"),
    TYPE(flanger, "Flanger"),
    TYPE(phaser, "Phaser"),
    TYPE(tremolo, "Tremolo"),
    TYPE(saturation, "Saturation"),
    TYPE(distortion, "Distortion"),
    TYPE(bitcrusher, "Bitcrusher"),
    TYPE(utility, "Utility"),
};

const atc_effect_type *atc_effect_type_find(const char *id) {
    for (int32_t i = 0; i < ATC_EFFECT_TYPE_COUNT; i++) {
        if (strcmp(atc_effect_types[i].id, id) == 0) {
            return &atc_effect_types[i];
        }
    }
    return NULL;
}

int32_t atc_effect_parameter_find(const atc_effect_type *type, const char *id) {
    for (int32_t i = 0; i < type->parameter_count; i++) {
        if (strcmp(type->parameters[i].id, id) == 0) {
            return i;
        }
    }
    return -1;
}

double atc_effect_parameter_clamp(const atc_effect_parameter *parameter, double value) {
    if (isnan(value)) {
        return parameter->default_value;
    }
    const double held = atc_clamp(value, parameter->minimum, parameter->maximum);
    return parameter->control == ATC_EFFECT_NUMBER ? held : floor(held + 0.5);
}
