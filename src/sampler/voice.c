#include "sampler/voice.h"

#include "base/bits.h"

enum {
    HALF_ROW = ATC_ROW_FRAMES / 2
};

static void release(atc_sampled_voice *voice, int64_t frame, float volume_frames) {
    atc_envelope_release(&voice->envelopes[0].envelope, frame, volume_frames,
                         ATC_ENVELOPE_EXPONENTIAL);
    for (int32_t i = 1; i < voice->region->style->envelopes; i++) {
        atc_envelope_release(&voice->envelopes[i].envelope, frame, voice->envelopes[i].release,
                             ATC_ENVELOPE_LINEAR);
    }
    if (voice->region->loop_mode == ATC_LOOP_UNTIL_RELEASE) {
        voice->head.looping = false;
    }
    voice->lets_go = ATC_NEVER;
    voice->stale = true;
}

static bool ignores_note_off(const atc_sampled_voice *voice) {
    const atc_region *region = voice->region;
    return region->loop_mode == ATC_LOOP_ONE_SHOT || atc_region_follows_release(region) ||
           (region->trigger == ATC_TRIGGER_CONTROLLER && !voice->head.looping);
}

void atc_sampled_voice_end(atc_sampled_voice *voice, const atc_voice_stage *stage) {
    const atc_region *region = voice->region;
    const float own_release = voice->envelopes[0].release;
    if (voice->pooled.state == ATC_POOL_FADING) {
        atc_envelope_fade(&voice->envelopes[0].envelope, stage->now,
                          (float)ATC_VOICE_FADE_SECONDS * stage->sample_rate);
        voice->stale = true;
    } else if (voice->pooled.state == ATC_POOL_CHOKED) {
        release(voice, stage->now,
                region->choke_seconds < 0 ? own_release
                                          : region->choke_seconds * stage->sample_rate);
    } else if (!ignores_note_off(voice)) {
        voice->lets_go =
            voice->pooled.note.frame + (int64_t)(region->style->shortest_note * stage->sample_rate);
        if (voice->lets_go <= stage->now) {
            release(voice, stage->now, own_release);
        }
    }
}

// Both stay put until the next step, so they take their values from halfway there.
static void move_pitch_and_cutoff(atc_sampled_voice *voice, const atc_voice_stage *stage) {
    const int64_t middle = stage->now + HALF_ROW;
    float pitch =
        voice->pitch + (voice->gestured ? atc_ramp_value(&voice->gestures.pitch, middle) : 0);
    float cutoff = voice->cutoff;
    if (middle < voice->glide_ends) {
        pitch += voice->glide_slope * (float)(voice->glide_ends - middle);
    }
    for (uint64_t left = voice->envelopes_used; left != 0;) {
        const int32_t i = atc_take_bit(&left);
        atc_envelope *envelope = &voice->envelopes[i].envelope;
        atc_envelope_seek(envelope, stage->now);
        const float level = atc_envelope_level(envelope, atc_min64(middle, envelope->ends));
        pitch += level * voice->envelopes[i].to_pitch;
        cutoff += level * voice->envelopes[i].to_cutoff;
    }
    for (uint64_t left = voice->lfos_used; left != 0;) {
        const int32_t i = atc_take_bit(&left);
        const float level = atc_voice_lfo_level(&voice->lfos[i], middle);
        pitch += level * voice->lfos[i].to_pitch;
        cutoff += level * voice->lfos[i].to_cutoff;
    }
    if (pitch != voice->tuned_pitch) {
        voice->tuned_pitch = pitch;
        atc_playhead_set_speed(&voice->head, voice->root_speed * atc_exp2f(pitch));
    }
    if (voice->filtered) {
        atc_tone_flush(&voice->tone);
        if (cutoff != voice->tuned_cutoff) {
            voice->tuned_cutoff = cutoff;
            atc_tone_sweep(&voice->tone, cutoff);
        }
    }
}

static float volume_on(const atc_sampled_voice *voice, int64_t frame) {
    float octaves = 0;
    for (uint64_t left = voice->tremolos_used; left != 0;) {
        const int32_t i = atc_take_bit(&left);
        octaves += atc_voice_lfo_level(&voice->lfos[i], frame) * voice->lfos[i].to_volume;
    }
    const float level = atc_envelope_level(&voice->envelopes[0].envelope, frame) *
                        (voice->gestured ? atc_note_gestures_volume(&voice->gestures, frame) : 1);
    return octaves == 0 ? level : level * atc_exp2f(octaves);
}

void atc_sampled_voice_ramp(atc_sampled_voice *voice, int64_t frame) {
    atc_envelope *envelope = &voice->envelopes[0].envelope;
    atc_row_gains *gains = &voice->gains;
    float from[ATC_ROW_BUSES];
    const float gone = (float)(frame - voice->ramp_begins);
    for (int32_t bus = 0; bus < ATC_ROW_BUSES; bus++) {
        from[bus] = gains->from[bus] + gains->step[bus] * gone;
    }
    // A stage may start from another level than the last one reached.
    if (frame >= envelope->ends) {
        atc_envelope_seek(envelope, frame);
        const float volume = volume_on(voice, frame);
        for (int32_t bus = 0; bus < ATC_ROW_BUSES; bus++) {
            from[bus] = volume * voice->mix[bus];
        }
    }
    // To a step of the grid, but far enough off that a controller's jump does not click.
    const uint64_t grid = ((uint64_t)frame + HALF_ROW + ATC_ROW_FRAMES - 1) / ATC_ROW_FRAMES;
    voice->ramp_begins = frame;
    voice->ramp_ends = atc_min64((int64_t)grid * ATC_ROW_FRAMES, envelope->ends);
    const float volume = volume_on(voice, voice->ramp_ends);
    const float per_frame = 1 / (float)(voice->ramp_ends - frame);
    for (int32_t bus = 0; bus < ATC_ROW_BUSES; bus++) {
        // What rounding leaves of a gain that went to 0 must not dwindle into the subnormals.
        gains->from[bus] = fabsf(from[bus]) > 1e-15F ? from[bus] : 0;
        gains->step[bus] = (volume * voice->mix[bus] - gains->from[bus]) * per_frame;
    }
    voice->pooled.level =
        volume * (fabsf(voice->mix[ATC_BUS_LEFT]) + fabsf(voice->mix[ATC_BUS_RIGHT]));
}

void atc_sampled_voice_steer(atc_sampled_voice *voice, const atc_voice_stage *stage) {
    if (stage->now >= voice->lets_go) {
        release(voice, stage->now, voice->envelopes[0].release);
    }
    move_pitch_and_cutoff(voice, stage);
    if (voice->stale || stage->now >= voice->ramp_ends) {
        atc_sampled_voice_ramp(voice, stage->now);
    }
    voice->stale = false;
    if (voice->envelopes[0].envelope.stage == ATC_STAGE_OVER ||
        atc_playhead_is_done(&voice->head)) {
        voice->pooled.finished = true;
    }
}
