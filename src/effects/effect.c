#include "effects/effect.h"

#include "base/util.h"

#include <math.h>
#include <string.h>

// Going into bypass fades the effect's output. Coming out of it fades the effect's input instead,
// since an effect that starts empty would echo the edge of a signal that began abruptly.
typedef struct atc_bypass {
    bool wanted, fresh;
    int32_t fade_frames;
    int32_t level;    // of the effect's output, up to fade_frames; at 0 the effect sleeps
    int32_t awake;    // frames since it woke, until the input's fade has come out
    int32_t dry_tail; // frames until the latency has passed the last sound
    float *dry[2];    // `latency` frames of the past, and then the block
    float samples[];
} atc_bypass;

static int32_t waking_frames(const atc_effect *effect) {
    return effect->bypass->fade_frames + effect->latency;
}

static void settle(atc_effect *effect) {
    atc_bypass *bypass = effect->bypass;
    bypass->fresh = true;
    bypass->level = bypass->wanted ? 0 : bypass->fade_frames;
    bypass->awake = waking_frames(effect);
}

atc_status atc_effect_init(atc_effect *effect, const atc_effect_kind *kind,
                           const atc_effect_setup *setup, int32_t latency) {
    if (setup->sample_rate < ATC_MIN_SAMPLE_RATE || setup->sample_rate > ATC_MAX_SAMPLE_RATE ||
        setup->max_frames < 1 || latency < 0) {
        return ATC_INVALID_ARGUMENT;
    }
    const size_t length = (size_t)latency + (size_t)setup->max_frames;
    atc_bypass *bypass = atc_allocate(setup->host, 1, sizeof *bypass + 2 * length * sizeof(float));
    if (bypass == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    bypass->fade_frames = (setup->sample_rate + 50) / 100;
    bypass->dry[0] = bypass->samples;
    bypass->dry[1] = bypass->samples + length;
    *effect = (atc_effect){.kind = kind, .setup = *setup, .latency = latency, .bypass = bypass};
    settle(effect);
    return ATC_OK;
}

void atc_effect_destroy(atc_effect *effect) {
    if (effect != NULL) {
        atc_release(effect->setup.host, effect->bypass);
        effect->kind->destroy(effect);
    }
}

void atc_effect_set(atc_effect *effect, uint32_t parameter, double value) {
    effect->kind->set(effect, parameter, value);
}

void atc_effect_set_bypass(atc_effect *effect, bool bypassed) {
    atc_bypass *bypass = effect->bypass;
    bypass->wanted = bypassed;
    if (bypass->fresh) {
        settle(effect);
    }
}

void atc_effect_reset(atc_effect *effect) {
    for (int32_t side = 0; side < 2; side++) {
        memset(effect->bypass->dry[side], 0, (size_t)effect->latency * sizeof(float));
    }
    effect->bypass->dry_tail = 0;
    settle(effect);
    effect->kind->reset(effect);
}

bool atc_effect_is_sounding(const atc_effect *effect) {
    const atc_bypass *bypass = effect->bypass;
    return bypass->dry_tail > 0 || (bypass->level > 0 && effect->kind->is_sounding(effect));
}

const char *atc_effect_failure(const atc_effect *effect) {
    return effect->kind->failure != NULL ? effect->kind->failure(effect) : NULL;
}

atc_effect_context atc_effect_context_after(const atc_effect_context *context, int32_t frames,
                                            int32_t sample_rate) {
    atc_effect_context after = *context;
    if (context->playing && frames != 0) {
        after.position += frames * context->tempo / (60.0 * sample_rate);
        after.seconds += (double)frames / sample_rate;
        if (context->numerator > 0 && context->denominator > 0) {
            const double bar = 4.0 * context->numerator / context->denominator;
            const double bars = floor((after.position - context->bar_start) / bar + 1e-9);
            after.bar_start += bar * bars;
            after.bar += (int32_t)bars;
        }
    }
    return after;
}

bool atc_effect_context_continues(const atc_effect_context *context, int32_t frames,
                                  const atc_effect_context *next, int32_t sample_rate) {
    const atc_effect_context due = atc_effect_context_after(context, frames, sample_rate);
    const double frame = next->tempo / (60.0 * sample_rate);
    return next->tempo == due.tempo && fabs(next->position - due.position) <= 1.5 * frame &&
           next->numerator == due.numerator && next->denominator == due.denominator &&
           next->playing == due.playing && next->looping == due.looping &&
           next->loop_start == due.loop_start && next->loop_end == due.loop_end;
}

static float input_level(const atc_bypass *bypass, int32_t awake) {
    return (float)atc_clamp((double)awake / bypass->fade_frames, 0, 1);
}

static void process_fading(atc_effect *effect, const atc_effect_context *context,
                           float *const audio[2], int32_t frames) {
    atc_bypass *bypass = effect->bypass;
    for (int32_t i = 0; i < frames; i++) {
        const float level = input_level(bypass, bypass->awake + i);
        audio[0][i] *= level;
        audio[1][i] *= level;
    }
    effect->kind->process(effect, context, audio[0], audio[1], frames);
    for (int32_t i = 0; i < frames; i++) {
        bypass->level = atc_min32(bypass->level + (bypass->wanted ? -1 : 1), bypass->fade_frames);
        const float wet = (float)bypass->level / (float)bypass->fade_frames;
        const float dry = 1 - wet * input_level(bypass, bypass->awake + i - effect->latency);
        for (int32_t side = 0; side < 2; side++) {
            audio[side][i] = wet * audio[side][i] + (dry > 0 ? dry * bypass->dry[side][i] : 0);
        }
    }
    bypass->awake = atc_min32(bypass->awake + frames, waking_frames(effect));
    if (bypass->level == 0) {
        effect->kind->reset(effect);
    }
}

static void keep_dry(atc_effect *effect, float *const audio[2], int32_t frames) {
    atc_bypass *bypass = effect->bypass;
    for (int32_t side = 0; side < 2; side++) {
        memcpy(bypass->dry[side] + effect->latency, audio[side], (size_t)frames * sizeof(float));
    }
    bypass->dry_tail = atc_max32(bypass->dry_tail - frames, 0);
    for (int32_t age = 0; age < atc_min32(frames, effect->latency); age++) {
        if (audio[0][frames - 1 - age] != 0 || audio[1][frames - 1 - age] != 0) {
            bypass->dry_tail = effect->latency - age;
            break;
        }
    }
}

static void process_block(atc_effect *effect, const atc_effect_context *context,
                          float *const audio[2], int32_t frames) {
    atc_bypass *bypass = effect->bypass;
    keep_dry(effect, audio, frames);
    if (bypass->level == 0) {
        memcpy(audio[0], bypass->dry[0], (size_t)frames * sizeof(float));
        memcpy(audio[1], bypass->dry[1], (size_t)frames * sizeof(float));
    } else if (bypass->wanted || bypass->level < bypass->fade_frames ||
               bypass->awake < waking_frames(effect)) {
        process_fading(effect, context, audio, frames);
    } else {
        effect->kind->process(effect, context, audio[0], audio[1], frames);
    }
    for (int32_t side = 0; side < 2; side++) {
        memmove(bypass->dry[side], bypass->dry[side] + frames,
                (size_t)effect->latency * sizeof(float));
    }
}

void atc_effect_process(atc_effect *effect, const atc_effect_context *context, float *left,
                        float *right, int32_t frames) {
    atc_bypass *bypass = effect->bypass;
    for (int32_t done = 0; done < frames;) {
        int32_t run = atc_min32(frames - done, effect->setup.max_frames);
        if (bypass->wanted && bypass->level > 0) {
            run = atc_min32(run, bypass->level);
        } else if (!bypass->wanted && bypass->level == 0) {
            bypass->level = bypass->fade_frames;
            bypass->awake = 0;
        }
        atc_effect_context now = atc_effect_context_after(context, done, effect->setup.sample_rate);
        if (now.side_chain[0] != NULL) {
            now.side_chain[0] += done;
            now.side_chain[1] += done;
        }
        process_block(effect, &now, (float *const[2]){left + done, right + done}, run);
        bypass->fresh = false;
        done += run;
    }
}
