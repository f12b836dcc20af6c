#include "effects/builtin.h"

#include "base/util.h"
#include "effects/delay_line.h"
#include "effects/processor.h"
#include "effects/quick_maths.h"

#include <string.h>

#define GLIDE_SECONDS 0.02
#define QUIET 1e-6                   // a tail ends below this
#define FAINT_EXPONENT (127U - 50)   // of a float near ATC_FAINT
#define LOUDEST_EXPONENT (127U + 20) // 120 dB, so that no gain can overflow

// In the catalog's order.
static const atc_algorithm *const algorithms[ATC_EFFECT_TYPE_COUNT] = {
    &atc_eq_algorithm,         &atc_filter_algorithm,     &atc_compressor_algorithm,
    &atc_limiter_algorithm,    &atc_gate_algorithm,       &atc_delay_algorithm,
    &atc_reverb_algorithm,     &atc_chorus_algorithm,     &atc_flanger_algorithm,
    &atc_phaser_algorithm,     &atc_tremolo_algorithm,    &atc_saturation_algorithm,
    &atc_distortion_algorithm, &atc_bitcrusher_algorithm, &atc_utility_algorithm,
};

typedef struct glide {
    double from, distance; // in octaves, if the parameter is logarithmic
    int32_t frames;
} glide;

typedef struct builtin {
    atc_effect effect;
    atc_arena arena;
    const atc_effect_type *type;
    const atc_algorithm *algorithm;
    atc_processor *processor;
    glide glides[ATC_EFFECT_MAX_PARAMETERS];
    uint32_t gliding;              // a bit for each parameter
    int32_t mix_index, gain_index; // or -1
    double wet_gain, dry_gain;
    atc_delay_line dry; // only with both latency and a mix
    atc_span span;
    int32_t grid_place;
    int64_t quiet_frames;
} builtin;

static void set(atc_effect *effect, uint32_t index, double value) {
    builtin *self = (builtin *)effect;
    atc_processor *processor = self->processor;
    if (index >= (uint32_t)self->type->parameter_count) {
        return;
    }
    const atc_effect_parameter *parameter = &self->type->parameters[index];
    const double target = atc_effect_parameter_clamp(parameter, value);
    if (target == processor->targets[index]) {
        return;
    }
    processor->targets[index] = target;
    const double from = processor->values[index];
    self->glides[index] =
        (glide){.from = from,
                .distance = parameter->logarithmic ? atc_quick_log2(target / from) : target - from};
    self->gliding |= 1U << index;
}

static void update(builtin *self, uint32_t changed) {
    const double *values = self->processor->values;
    const double mix = self->mix_index < 0 ? 1 : values[self->mix_index] / 100;
    self->wet_gain = self->gain_index < 0 ? mix : mix * atc_quick_gain(values[self->gain_index]);
    self->dry_gain = 1 - mix;
    self->algorithm->update(self->processor, changed);
}

static void glide_one_frame(builtin *self) {
    atc_processor *processor = self->processor;
    const uint32_t changed = self->gliding;
    for (uint32_t i = 0; i < (uint32_t)self->type->parameter_count; i++) {
        if ((changed >> i & 1U) == 0) {
            continue;
        }
        const atc_effect_parameter *parameter = &self->type->parameters[i];
        glide *moving = &self->glides[i];
        double *value = &processor->values[i];
        const double time = ++moving->frames / (GLIDE_SECONDS * processor->rate);
        const double covered = moving->distance * time * time * (3 - 2 * time);
        *value = atc_clamp(parameter->logarithmic ? moving->from * atc_quick_exp2(covered)
                                                  : moving->from + covered,
                           parameter->minimum, parameter->maximum);
        if (time >= 1) {
            *value = processor->targets[i];
            self->gliding &= ~(1U << i);
        }
    }
    update(self, changed);
}

// The clock counts frames from its origin for as long as the host agrees with it. The host's own
// figure is rounded differently wherever a block begins.
static void follow_clock(builtin *self, const atc_effect_context *context) {
    atc_span *span = &self->span;
    const double tempo = context->tempo > 0 ? atc_clamp(context->tempo, 1, 1e4) : 120;
    const double counted = span->origin + (double)span->elapsed * span->step;
    const bool told = (context->playing || self->processor->fresh) && fabs(context->position) < 1e9;
    const double position = told ? context->position : counted;
    if (tempo != span->tempo || fabs(position - counted) > 1.5 * span->step) {
        *span = (atc_span){
            .tempo = tempo, .origin = position, .step = tempo / (60 * self->processor->rate)};
    }
}

// On the bits, which vectorizes, and never hands the processor a subnormal or a NaN.
static inline float clean(float sample) {
    uint32_t bits = 0;
    memcpy(&bits, &sample, sizeof bits);
    const uint32_t exponent = bits >> 23U & 0xFFU;
    bits = exponent >= LOUDEST_EXPONENT ? (bits & 0x80000000U) | LOUDEST_EXPONENT << 23U : bits;
    bits = exponent < FAINT_EXPONENT || exponent == 0xFFU ? 0 : bits;
    memcpy(&sample, &bits, sizeof sample);
    return sample;
}

static void take_in(atc_stereo *restrict to, const float *left, const float *right,
                    int32_t frames) {
    for (int32_t i = 0; i < frames; i++) {
        to[i] = (atc_stereo){{clean(left[i]), clean(right[i])}};
    }
}

static void watch_tail(builtin *self, const atc_stereo *in, const atc_stereo *wet, int32_t frames) {
    self->quiet_frames += frames;
    for (int32_t i = frames - 1; i >= 0; i--) {
        if (atc_stereo_peak(in[i]) > QUIET || atc_stereo_peak(wet[i]) > QUIET) {
            self->quiet_frames = frames - 1 - i;
            return;
        }
    }
}

static void run_span(builtin *self, const float *const side_chain[2], float *restrict left,
                     float *restrict right, int32_t frames) {
    atc_stereo dry[ATC_SPAN_FRAMES];
    atc_stereo wet[ATC_SPAN_FRAMES];
    atc_stereo key[ATC_SPAN_FRAMES];
    take_in(dry, left, right, frames);
    memcpy(wet, dry, (size_t)frames * sizeof *wet);
    atc_span span = self->span;
    span.audio = wet;
    span.key = dry;
    span.frames = frames;
    if (side_chain[0] != NULL) {
        take_in(key, side_chain[0], side_chain[1], frames);
        span.key = key;
    }
    self->algorithm->run(self->processor, &span);
    self->span.elapsed += frames;
    self->processor->fresh = false;
    watch_tail(self, dry, wet, frames);

    for (int32_t i = 0; i < frames && self->dry.length > 0; i++) {
        const atc_stereo delayed = atc_delay_line_read(&self->dry, self->effect.latency);
        atc_delay_line_write(&self->dry, dry[i]);
        dry[i] = delayed;
    }
    const double dry_gain = self->dry_gain;
    const double wet_gain = self->wet_gain;
    for (int32_t i = 0; i < frames; i++) {
        left[i] = atc_to_sample(dry[i].side[0] * dry_gain + wet[i].side[0] * wet_gain);
        right[i] = atc_to_sample(dry[i].side[1] * dry_gain + wet[i].side[1] * wet_gain);
    }
}

static double *state_of(const builtin *self) {
    void *state = (char *)self->processor + self->algorithm->state_offset;
    return state;
}

// Far enough below ATC_FAINT that the two halves of a slow filter go together.
static void clear_faint_state(const builtin *self) {
    double *state = state_of(self);
    for (size_t i = 0; i < self->algorithm->state_size / sizeof *state; i++) {
        state[i] = fabs(state[i]) > ATC_FAINT * ATC_FAINT ? state[i] : 0;
    }
}

static void process(atc_effect *effect, const atc_effect_context *context, float *left,
                    float *right, int32_t frames) {
    builtin *self = (builtin *)effect;
    atc_processor *processor = self->processor;
    if (processor->fresh) {
        memcpy(processor->values, processor->targets, sizeof processor->values);
        self->gliding = 0;
        update(self, UINT32_MAX);
    }
    follow_clock(self, context);
    for (int32_t done = 0; done < frames;) {
        int32_t run = atc_min32(frames - done, ATC_SPAN_FRAMES - self->grid_place);
        if (self->gliding != 0) {
            glide_one_frame(self);
            run = 1;
        }
        const float *side_chain[2] = {NULL, NULL};
        if (context->side_chain[0] != NULL) {
            side_chain[0] = context->side_chain[0] + done;
            side_chain[1] = context->side_chain[1] + done;
        }
        run_span(self, side_chain, left + done, right + done, run);
        done += run;
        self->grid_place = (self->grid_place + run) % ATC_SPAN_FRAMES;
        if (self->grid_place == 0) {
            clear_faint_state(self);
        }
    }
}

static void reset(atc_effect *effect) {
    builtin *self = (builtin *)effect;
    memset(state_of(self), 0, self->algorithm->state_size);
    if (self->algorithm->clear != NULL) {
        self->algorithm->clear(self->processor);
    }
    atc_delay_line_clear(&self->dry);
    self->processor->fresh = true;
    self->span = (atc_span){0};
    self->grid_place = 0;
    self->quiet_frames = ATC_NEVER;
}

static bool is_sounding(const atc_effect *effect) {
    const builtin *self = (const builtin *)effect;
    const atc_processor *processor = self->processor;
    return (double)self->quiet_frames <
           processor->latency + processor->hidden_seconds * processor->rate;
}

static void destroy(atc_effect *effect) {
    atc_arena arena = ((builtin *)effect)->arena;
    atc_arena_free(&arena);
}

static const atc_effect_kind builtin_kind = {
    .process = process, .set = set, .reset = reset, .is_sounding = is_sounding, .destroy = destroy};

static atc_status build(builtin *self, const atc_effect_setup *setup) {
    const atc_algorithm *algorithm = self->algorithm;
    atc_processor *processor = atc_arena_allocate(&self->arena, 1, algorithm->size);
    if (processor == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    self->processor = processor;
    processor->rate = setup->sample_rate;
    for (int32_t i = 0; i < self->type->parameter_count; i++) {
        processor->values[i] = processor->targets[i] = self->type->parameters[i].default_value;
    }
    if (algorithm->create != NULL && !algorithm->create(processor, &self->arena, setup->cpu)) {
        return ATC_OUT_OF_MEMORY;
    }
    if (processor->latency > 0 && self->mix_index >= 0 &&
        !atc_delay_line_create(&self->dry, &self->arena, processor->latency)) {
        return ATC_OUT_OF_MEMORY;
    }
    reset(&self->effect);
    return atc_effect_init(&self->effect, &builtin_kind, setup, processor->latency);
}

atc_status atc_builtin_effect_create(const atc_effect_type *type, const atc_effect_setup *setup,
                                     atc_effect **effect) {
    *effect = NULL;
    if (type == NULL || setup->sample_rate < ATC_MIN_SAMPLE_RATE ||
        setup->sample_rate > ATC_MAX_SAMPLE_RATE) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_arena arena = {.host = setup->host};
    builtin *self = atc_arena_allocate(&arena, 1, sizeof *self);
    if (self == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    self->arena = arena;
    self->type = type;
    self->algorithm = algorithms[type - atc_effect_types];
    self->mix_index = atc_effect_parameter_find(type, "mix");
    self->gain_index = atc_effect_parameter_find(type, "output");
    const atc_status status = build(self, setup);
    if (status != ATC_OK) {
        destroy(&self->effect);
        return status;
    }
    *effect = &self->effect;
    return ATC_OK;
}
