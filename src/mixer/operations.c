// Requests on the audio thread: each is given its frame, and there applied or rejected whole.
#include "mixer/mixer.h"

// After its last notice a request is the control thread's again.
static void notify(atc_mixer *mixer, atc_mixer_request *request, atc_mixer_event_type type,
                   atc_status why, int64_t frame) {
    *(atc_notice *)atc_ring_reserve(&mixer->notices) =
        (atc_notice){{type, why, request->id, frame}, request};
    atc_ring_commit(&mixer->notices);
}

bool atc_request_resolve(atc_mixer_request *request, int64_t received) {
    return atc_pulse_after(&request->pulse, atc_max64(received, request->not_before),
                           request->quantum, &request->frame) &&
           request->frame <= INT64_MAX - request->change.frames;
}

static void enqueue(atc_mixer_audio *audio, atc_mixer_request *request) {
    const bool is_last = audio->waiting != NULL && audio->last_waiting->frame <= request->frame;
    atc_mixer_request **link = is_last ? &audio->last_waiting->next : &audio->waiting;
    while (*link != NULL && (*link)->frame <= request->frame) {
        link = &(*link)->next;
    }
    request->next = *link;
    *link = request;
    audio->last_waiting = request->next == NULL ? request : audio->last_waiting;
}

void atc_mixer_receive(atc_mixer *mixer) {
    atc_mixer_audio *audio = &mixer->audio;
    for (uint32_t count = atc_ring_waiting(&mixer->inbox); count > 0; count--) {
        atc_mixer_request *request = *(atc_mixer_request **)atc_ring_peek(&mixer->inbox);
        atc_ring_pop(&mixer->inbox);
        if (atc_request_resolve(request, audio->frame)) {
            enqueue(audio, request);
        } else {
            notify(mixer, request, ATC_MIXER_REJECTED, ATC_LIMIT_EXCEEDED, audio->frame);
        }
    }
}

bool atc_mixer_frozen(const atc_mixer_audio *audio, int32_t bus) {
    return atc_bus_frozen(&audio->buses[bus], audio->elapsed) ||
           atc_bus_frozen(&audio->buses[ATC_MASTER_BUS], audio->elapsed);
}

void atc_mixer_retire(atc_mixer *mixer) {
    atc_mixer_audio *audio = &mixer->audio;
    int32_t kept = 0;
    for (int32_t i = 0; i < audio->voice_count; i++) {
        atc_mixer_voice *voice = audio->voices[i];
        if (!voice->ended) {
            audio->voices[kept++] = voice;
            continue;
        }
        if (voice->sound->source == NULL && voice->sound->state.voice == voice) {
            voice->sound->state.voice = NULL;
        }
        if (--voice->request->sounding == 0) {
            notify(mixer, voice->request, ATC_MIXER_ENDED, ATC_OK, voice->request->frame);
        }
    }
    audio->voice_count = kept;
}

static bool is_aimed_at(const atc_mixer_request *request, const atc_mixer_voice *voice) {
    const bool named = voice->request->group == request->aim || voice->request->id == request->aim;
    return named && (!voice->leaving || request->type == ATC_ASK_SILENCE);
}

// A frozen voice cannot be heard, and would never finish its fade.
static bool is_cut(const atc_mixer_audio *audio, const atc_mixer_request *request,
                   const atc_mixer_voice *voice) {
    return is_aimed_at(request, voice) &&
           (request->change.frames == 0 || atc_mixer_frozen(audio, voice->request->bus));
}

static void end_now(const atc_mixer_audio *audio, atc_mixer_voice *voice) {
    voice->ended = true;
    voice->request->frame = audio->frame;
}

// The voice that is playing the callback which `voice` is to play.
static atc_mixer_voice *forerunner_of(const atc_mixer_voice *voice) {
    return voice->sound->source == NULL ? voice->sound->state.voice : NULL;
}

static atc_status admit(const atc_mixer *mixer, const atc_mixer_request *request) {
    const atc_mixer_audio *audio = &mixer->audio;
    int32_t needed = request->voice_count;
    for (int32_t i = 0; i < audio->voice_count; i++) {
        needed += is_cut(audio, request, audio->voices[i]) ? 0 : 1;
    }
    for (int32_t i = 0; i < request->voice_count; i++) {
        const atc_mixer_voice *forerunner = forerunner_of(&request->voices[i]);
        if (forerunner != NULL && !is_cut(audio, request, forerunner)) {
            if (forerunner->sound->callback.rewind != NULL) {
                return ATC_INVALID_ARGUMENT;
            }
            needed--;
        }
    }
    return needed <= mixer->options.max_voices ? ATC_OK : ATC_LIMIT_EXCEEDED;
}

static void fade_out(atc_mixer_audio *audio, const atc_mixer_request *request) {
    for (int32_t i = 0; i < audio->voice_count; i++) {
        atc_mixer_voice *voice = audio->voices[i];
        const bool ends_sooner =
            voice->leaving &&
            atc_fader_frames_left(&voice->presence, voice->clock) <= request->change.frames;
        if (is_cut(audio, request, voice)) {
            end_now(audio, voice);
        } else if (is_aimed_at(request, voice) && !ends_sooner) {
            atc_fader_retarget(&voice->presence, voice->clock, 0, request->change);
            voice->leaving = true;
        }
    }
}

static void begin_voice(atc_mixer_audio *audio, const atc_mixer_request *request,
                        atc_mixer_voice *voice) {
    atc_mixer_voice *forerunner = forerunner_of(voice);
    voice->presence = (atc_fader){0, 1, 0, request->rise};
    if (forerunner != NULL && voice->sound->callback.rewind == NULL) {
        voice->presence = (atc_fader){atc_fader_value(&forerunner->presence, forerunner->clock), 1,
                                      0, request->change};
        voice->gain = (atc_fader){atc_fader_value(&forerunner->gain, forerunner->clock),
                                  voice->gain.to, 0, request->change};
        end_now(audio, forerunner);
    } else if (voice->sound->source == NULL) {
        atc_callback_restart(voice->sound);
    }
    if (voice->sound->source == NULL) {
        voice->sound->state.voice = voice;
    }
}

static void replace_voices(atc_mixer *mixer, atc_mixer_request *request) {
    atc_mixer_audio *audio = &mixer->audio;
    fade_out(audio, request);
    for (int32_t i = 0; i < request->voice_count; i++) {
        begin_voice(audio, request, &request->voices[i]);
    }
    atc_mixer_retire(mixer);
    for (; request->sounding < request->voice_count; request->sounding++) {
        audio->voices[audio->voice_count++] = &request->voices[request->sounding];
    }
}

static void change_gains(atc_mixer_audio *audio, const atc_mixer_request *request) {
    for (int32_t i = 0; i < audio->voice_count; i++) {
        atc_mixer_voice *voice = audio->voices[i];
        const float target = request->type == ATC_ASK_GAIN
                                 ? request->value
                                 : atc_voice_gain_at(voice, request->value);
        if (is_aimed_at(request, voice)) {
            atc_fader_aim(&voice->gain, voice->clock, target, request->change);
        }
    }
}

static void change_ducking(atc_bus *bus, const atc_duck_settings *duck) {
    if (duck->under != ATC_MASTER_BUS) {
        bus->duck = *duck;
    } else {
        bus->duck.under = ATC_MASTER_BUS;
        bus->hold_left = 0;
    }
}

static atc_status apply(atc_mixer *mixer, atc_mixer_request *request) {
    atc_mixer_audio *audio = &mixer->audio;
    atc_bus *bus = &audio->buses[request->bus];
    switch (request->type) {
    case ATC_ASK_START:
    case ATC_ASK_SILENCE:
        ATC_TRY(admit(mixer, request));
        replace_voices(mixer, request);
        break;
    case ATC_ASK_GAIN:
    case ATC_ASK_INTENSITY:
        change_gains(audio, request);
        break;
    case ATC_ASK_BUS_GAIN:
        atc_fader_aim(&bus->gain, audio->elapsed, request->value, request->change);
        break;
    case ATC_ASK_BUS_PAUSE:
        if (bus->presence.to != request->value) {
            atc_fader_retarget(&bus->presence, audio->elapsed, request->value, request->change);
            bus->paused = request->value == 0;
        }
        break;
    case ATC_ASK_BUS_DUCK:
        change_ducking(bus, &request->duck);
        break;
    }
    return ATC_OK;
}

int64_t atc_mixer_apply_due(atc_mixer *mixer) {
    atc_mixer_audio *audio = &mixer->audio;
    while (audio->waiting != NULL && audio->waiting->frame <= audio->frame) {
        atc_mixer_request *request = audio->waiting;
        audio->waiting = request->next;
        const atc_status status = apply(mixer, request);
        notify(mixer, request, status == ATC_OK ? ATC_MIXER_APPLIED : ATC_MIXER_REJECTED, status,
               audio->frame);
    }
    return (audio->waiting != NULL ? audio->waiting->frame : INT64_MAX) - audio->frame;
}
