// Sums the voices, in spans that cross no step of the grid and no message.
#include "sampler/sampler.h"

// Voices whose rows wait to be filtered side by side.
typedef struct batch {
    atc_sampled_voice *voices[ATC_ROW_BATCH];
    atc_row *rows[ATC_ROW_BATCH];
    int32_t count, stages;
} batch;

static void steer_voices(atc_sampler *sampler, bool on_grid) {
    const atc_voice_stage *stage = &sampler->stage;
    bool finished = false;
    for (int32_t i = 0; i < sampler->pool.count; i++) {
        atc_sampled_voice *voice = atc_sampler_voice(sampler, i);
        const bool changed =
            voice->revision != stage->channels.at[voice->pooled.note.channel].revision ||
            (on_grid && voice->drifting);
        // One that is being cut off ignores the reset that may have caused that.
        if (changed && voice->pooled.state != ATC_POOL_FADING) {
            atc_sampled_voice_follow(voice, stage);
        }
        if (on_grid || voice->stale) {
            atc_sampled_voice_steer(voice, stage);
        }
        finished = finished || voice->pooled.finished;
    }
    if (finished) {
        atc_voice_pool_sweep(&sampler->pool);
    }
}

static void read_voice(atc_sampler *sampler, atc_sampled_voice *voice, atc_row *row,
                       int32_t frames) {
    int32_t wait = 0;
    if (voice->starts > sampler->stage.now) {
        wait = (int32_t)atc_min64(voice->starts - sampler->stage.now, frames);
        memset(row->at, 0, (size_t)wait * sizeof(float));
    }
    if (wait < frames) {
        atc_playhead_read(&voice->head, sampler->kernels, sampler->scratch, row->at + wait,
                          frames - wait);
    }
}

static void spread_voice(atc_sampler *sampler, atc_sampled_voice *voice, const atc_row *row,
                         int32_t frames) {
    for (int32_t done = 0; done < frames;) {
        const int64_t frame = sampler->stage.now + done;
        if (frame >= voice->ramp_ends) {
            atc_sampled_voice_ramp(voice, frame);
        }
        const int32_t run = (int32_t)atc_min64(frames - done, voice->ramp_ends - frame);
        sampler->kernels->spread(sampler->buses, voice->bus_count, row, done, run, &voice->gains,
                                 (int32_t)(frame - voice->ramp_begins));
        done += run;
    }
}

static void filter_stage(const atc_sampler *sampler, const batch *waiting, int32_t stage,
                         int32_t frames) {
    atc_row_filter *filters[ATC_ROW_BATCH];
    atc_row *rows[ATC_ROW_BATCH];
    int32_t count = 0;
    for (int32_t i = 0; i < waiting->count; i++) {
        atc_tone *tone = &waiting->voices[i]->tone;
        if (stage < tone->stage_count) {
            filters[count] = &tone->stages[stage];
            rows[count++] = waiting->rows[i];
        }
    }
    sampler->kernels->filter(filters, rows, count, frames);
}

static void finish_batch(atc_sampler *sampler, batch *waiting, int32_t frames) {
    for (int32_t stage = 0; stage < waiting->stages; stage++) {
        filter_stage(sampler, waiting, stage, frames);
    }
    for (int32_t i = 0; i < waiting->count; i++) {
        spread_voice(sampler, waiting->voices[i], waiting->rows[i], frames);
    }
    waiting->count = 0;
    waiting->stages = 0;
}

static void mix_voices(atc_sampler *sampler, int32_t frames) {
    batch waiting;
    waiting.count = 0;
    waiting.stages = 0;
    for (int32_t i = 0; i < sampler->pool.count; i++) {
        atc_sampled_voice *voice = atc_sampler_voice(sampler, i);
        atc_row *row = &sampler->rows[waiting.count];
        read_voice(sampler, voice, row, frames);
        if (!voice->filtered) {
            spread_voice(sampler, voice, row, frames);
            continue;
        }
        waiting.voices[waiting.count] = voice;
        waiting.stages = atc_max32(waiting.stages, voice->tone.stage_count);
        waiting.rows[waiting.count++] = row;
        if (waiting.count == ATC_ROW_BATCH) {
            finish_batch(sampler, &waiting, frames);
        }
    }
    finish_batch(sampler, &waiting, frames);
}

static void mix_span(atc_sampler *sampler, float *out, int32_t frames) {
    atc_row *buses = sampler->buses;
    memset(buses, 0, sizeof sampler->buses);
    mix_voices(sampler, frames);
    if (!sampler->stage.dry) {
        float *left = buses[ATC_BUS_LEFT].at;
        float *right = buses[ATC_BUS_RIGHT].at;
        const float *chorus = buses[ATC_BUS_CHORUS].at;
        atc_reverb_add(sampler->reverb, buses[ATC_BUS_REVERB].at, left, right, frames);
        atc_chorus_add(sampler->chorus, chorus, chorus, left, right, frames);
    }
    sampler->kernels->interleave(out, &buses[ATC_BUS_LEFT], &buses[ATC_BUS_RIGHT], frames);
}

void atc_sampler_mix(void *context, float *out, int64_t frames) {
    atc_sampler *sampler = context;
    while (frames > 0) {
        const int64_t into_row = sampler->stage.now % ATC_ROW_FRAMES;
        const int64_t span = atc_min64(frames, ATC_ROW_FRAMES - into_row);
        if (into_row == 0 || sampler->disturbed) {
            steer_voices(sampler, into_row == 0);
            sampler->disturbed = false;
        }
        mix_span(sampler, out, (int32_t)span);
        sampler->stage.now += span;
        out += 2 * span;
        frames -= span;
    }
}
