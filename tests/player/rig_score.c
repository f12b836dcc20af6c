// The rig's score: definition structs, and the noise that its stems hold.
#include "player/rig.h"

#include "base/random.h"
#include "support/audio.h"

#include <math.h>
#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_ITEMS = 128,
    MAX_PARTS = 40,
    MAX_CLIPS = 512,
    MAX_BLOCKS = 4096
};

rig_state rig;

static struct {
    atc_section_def sections[MAX_ITEMS];
    atc_stem_def *stems[MAX_ITEMS];
    atc_marker_def *markers[MAX_ITEMS];
    atc_layer_def layers[ATC_MAX_LAYERS];
    atc_parameter_def parameters[MAX_ITEMS];
    atc_curve_def curves[MAX_ITEMS];
    atc_rule_def rules[MAX_ITEMS];
    rig_clip clips[MAX_CLIPS];
    rig_storage written[MAX_CLIPS];
    int32_t clip_count;
    void *blocks[MAX_BLOCKS];
    int32_t block_count;
} score;

int rig_reset(void **state) {
    (void)state;
    rig_unload();
    const bool leaked = rig.host.live_allocations != 0 || rig.host.open_files != 0;
    for (int32_t i = 0; i < score.block_count; i++) {
        free(score.blocks[i]);
    }
    memset(&score, 0, sizeof score);
    memset(&rig, 0, sizeof rig);
    test_host_init(&rig.host);
    rig.def = atc_music_def_defaults();
    rig.def.sample_rate = RATE;
    rig.def.tempo = 480;
    rig.def.sections = score.sections;
    rig.def.layers = score.layers;
    rig.def.parameters = score.parameters;
    rig.def.curves = score.curves;
    rig.def.rules = score.rules;
    rig.options = atc_player_options_defaults();
    rig.options.streaming = ATC_STREAMING_OFFLINE;
    assert_false(leaked);
    return 0;
}

// The index of a new item in an array that holds `limit`.
static int32_t append(int32_t *count, int32_t limit) {
    assert_in_range(*count, 0, limit - 1);
    return (*count)++;
}

void *rig_allocate(size_t count, size_t size) {
    void *block = calloc(count + 1, size);
    assert_non_null(block);
    score.blocks[append(&score.block_count, MAX_BLOCKS)] = block;
    return block;
}

int32_t rig_beat_frame(double beat, double tempo, int32_t denominator) {
    return (int32_t)floor(beat * rig.def.sample_rate * 240 / (tempo * denominator) + 0.5);
}

static int64_t section_beats(const atc_section_def *section, double beats) {
    return rig_beat_frame(beats, section->tempo > 0 ? section->tempo : rig.def.tempo,
                          section->denominator > 0 ? section->denominator : rig.def.denominator);
}

static int64_t section_length(const atc_section_def *section) {
    const int32_t beats = section->numerator > 0 ? section->numerator : rig.def.numerator;
    return section->length_frames > 0 ? section->length_frames
                                      : section_beats(section, section->bars * beats);
}

static rig_clip *add_clip(const char *name, const char *suffix, int64_t frames) {
    rig_clip *clip = &score.clips[append(&score.clip_count, MAX_CLIPS)];
    char full[sizeof clip->name];
    (void)snprintf(full, sizeof full, "%.23s%s%.23s", name, suffix[0] == '\0' ? "" : ".", suffix);
    memcpy(clip->name, full, sizeof full);
    clip->samples = rig_allocate((size_t)frames * 2, sizeof(float));
    // Twelve bits, so that sums of a few clips are exact.
    uint64_t seed = (uint64_t)score.clip_count << 40U;
    for (int64_t i = 0; i < 2 * frames; i++) {
        const uint64_t bits = atc_random_next(&seed);
        clip->samples[i] = (float)(2048 + (bits & 2047U)) / ((bits & 2048U) ? -16384.0F : 16384.0F);
    }
    clip->audio = atc_samples_def_defaults();
    clip->audio.samples = clip->samples;
    clip->audio.frames = frames;
    return clip;
}

atc_section_def *rig_add_section(rig_shape shape) {
    const int32_t index = append(&rig.def.section_count, MAX_ITEMS);
    atc_section_def *section = &score.sections[index];
    *section = atc_section_def_defaults();
    section->id = shape.id;
    section->kind = shape.kind;
    section->bars = shape.bars;
    section->length_frames = shape.frames;
    section->loop = shape.loop;
    section->then = shape.then;
    section->tempo = shape.tempo;
    section->pickup_beats = shape.pickup;
    section->stems = score.stems[index] = rig_allocate(MAX_PARTS, sizeof(atc_stem_def));
    section->markers = score.markers[index] = rig_allocate(MAX_PARTS, sizeof(atc_marker_def));
    if (!shape.bare) {
        rig_stem(section, "main",
                 section_beats(section, shape.pickup) + section_length(section) + shape.tail);
    }
    return section;
}

rig_clip *rig_stem(atc_section_def *section, const char *layer, int64_t frames) {
    rig_clip *clip = add_clip(section->id, strcmp(layer, "main") == 0 ? "" : layer, frames);
    clip->downbeat = section_beats(section, section->pickup_beats);
    clip->pass_frames = section_length(section);
    clip->stem = &score.stems[section - score.sections][append(&section->stem_count, MAX_PARTS)];
    *clip->stem = atc_stem_def_defaults();
    clip->stem->layer = rig_layer(layer)->id;
    return clip;
}

rig_clip *rig_tail(const rig_clip *body, int64_t frames) {
    rig_clip *clip = add_clip(body->name, "tail", frames);
    clip->pass_frames = body->pass_frames;
    clip->stem = body->stem;
    clip->tail = true;
    return clip;
}

atc_marker_def *rig_marker(atc_section_def *section, const char *name, int64_t frame, bool exit,
                           int64_t tail_frames) {
    atc_marker_def *marker =
        &score.markers[section - score.sections][append(&section->marker_count, MAX_PARTS)];
    *marker = atc_marker_def_defaults();
    marker->name = name;
    marker->frame = frame;
    marker->exit = exit;
    if (tail_frames > 0) {
        rig_clip *clip = add_clip(name, "", tail_frames);
        clip->tail = true;
        clip->stem = rig_allocate(1, sizeof(atc_stem_def));
        *clip->stem = atc_stem_def_defaults();
        clip->stem->layer = rig_layer("main")->id;
        marker->tail_point = true;
        marker->tails = clip->stem;
        marker->tail_count = 1;
    }
    return marker;
}

rig_clip *rig_find(const char *name) {
    for (int32_t i = 0; i < score.clip_count; i++) {
        if (strcmp(score.clips[i].name, name) == 0) {
            return &score.clips[i];
        }
    }
    fail_msg("no clip is named %s", name);
    return &score.clips[0];
}

static int32_t clip_rate(const rig_clip *clip) {
    return clip->audio.sample_rate > 0 ? clip->audio.sample_rate : rig.def.sample_rate;
}

void rig_fill_sine(rig_clip *clip, double hz, double amplitude) {
    for (int64_t i = 0; i < clip->audio.frames; i++) {
        const float value = (float)(amplitude * sin(2 * M_PI * hz * (double)i / clip_rate(clip)));
        clip->samples[2 * i] = value;
        clip->samples[2 * i + 1] = value;
    }
}

void rig_fill_inverse(rig_clip *clip, const rig_clip *of) {
    for (int64_t i = 0; i < 2 * clip->audio.frames; i++) {
        clip->samples[i] = i < 2 * of->audio.frames ? -of->samples[i] : 0;
    }
}

atc_layer_def *rig_layer(const char *id) {
    for (int32_t i = 0; i < rig.def.layer_count; i++) {
        if (strcmp(score.layers[i].id, id) == 0) {
            return &score.layers[i];
        }
    }
    atc_layer_def *layer = &score.layers[append(&rig.def.layer_count, ATC_MAX_LAYERS)];
    *layer = atc_layer_def_defaults();
    layer->id = id;
    return layer;
}

atc_parameter_def *rig_parameter(const char *name) {
    for (int32_t i = 0; i < rig.def.parameter_count; i++) {
        if (strcmp(score.parameters[i].name, name) == 0) {
            return &score.parameters[i];
        }
    }
    atc_parameter_def *parameter = &score.parameters[append(&rig.def.parameter_count, MAX_ITEMS)];
    *parameter = atc_parameter_def_defaults();
    parameter->name = name;
    if (strcmp(name, "go") == 0) {
        parameter->kind = ATC_PARAMETER_DISCRETE;
        parameter->max = 99;
    }
    return parameter;
}

atc_curve_def *rig_curve(const char *layer, atc_curve_target target, const char *parameter,
                         double y0, double y1) {
    double *points = rig_allocate(4, sizeof *points);
    memcpy(points, (double[]){0, y0, 1, y1}, 4 * sizeof *points);
    atc_curve_def *curve = &score.curves[append(&rig.def.curve_count, MAX_ITEMS)];
    *curve = atc_curve_def_defaults();
    curve->layer = rig_layer(layer)->id;
    curve->target = target;
    curve->parameter = rig_parameter(parameter)->name;
    curve->points = points;
    curve->point_count = 2;
    return curve;
}

atc_comparison_def *rig_compare(const char *parameter, atc_operator op, double value) {
    atc_comparison_def *comparison = rig_allocate(1, sizeof *comparison);
    *comparison = atc_comparison_def_defaults();
    comparison->parameter = rig_parameter(parameter)->name;
    comparison->op = op;
    comparison->value = value;
    return comparison;
}

atc_rule_def *rig_rule(const char *from, const char *to, int32_t go, atc_quantum quantum) {
    const char **sources = rig_allocate(1, sizeof *sources);
    sources[0] = from;
    atc_rule_def *rule = &score.rules[append(&rig.def.rule_count, MAX_ITEMS)];
    *rule = atc_rule_def_defaults();
    rule->from = sources;
    rule->from_count = 1;
    rule->to = to;
    rule->quantum = quantum;
    if (go != 0) {
        rule->all = rig_compare("go", ATC_EQUAL, go);
        rule->all_count = 1;
    }
    return rule;
}

static const char *write_clip(const rig_clip *clip, int32_t index) {
    const bool ogg = rig.storage == RIG_OGG;
    char name[96];
    (void)snprintf(name, sizeof name, "%d-%s.%s", index, clip->name, ogg ? "ogg" : "wav");
    return write_audio_as(name, clip->samples, clip->audio.frames, clip_rate(clip),
                          clip->audio.channels,
                          ogg ? SF_FORMAT_OGG | SF_FORMAT_VORBIS : SF_FORMAT_WAV | SF_FORMAT_FLOAT);
}

static void attach_clip(int32_t index) {
    rig_clip *clip = &score.clips[index];
    const bool in_memory = rig.storage == RIG_MEMORY || clip->in_memory;
    const bool stale = score.written[index] != RIG_MEMORY && score.written[index] != rig.storage;
    if (!in_memory && (clip->path == NULL || stale)) {
        clip->path = write_clip(clip, index);
        score.written[index] = rig.storage;
    }
    *(clip->tail ? &clip->stem->tail_path : &clip->stem->path) = in_memory ? NULL : clip->path;
    *(clip->tail ? &clip->stem->tail_samples : &clip->stem->samples) =
        in_memory ? &clip->audio : NULL;
}

atc_music *rig_build(void) {
    atc_music *music = NULL;
    for (int32_t i = 0; i < score.clip_count; i++) {
        attach_clip(i);
    }
    atc_music_options options = atc_music_options_defaults();
    options.host = &rig.host.host;
    options.preload = rig.preload;
    options.cpu = rig.options.cpu;
    rig.host.diagnostic_count = 0;
    if (atc_music_create(&rig.def, &options, &music) != ATC_OK) {
        fail_msg("the score is refused: %s: %s", rig.host.diagnostics[0].place,
                 rig.host.diagnostics[0].message);
    }
    return music;
}

void rig_load(void) {
    rig_unload();
    rig.music = rig_build();
}
