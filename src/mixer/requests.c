// A request's life on the control thread: taken, timed, sent, and freed when its last notice comes.
#include "mixer/mixer.h"

#include "base/sized.h"

#include <math.h>

void atc_request_clear(atc_mixer_request *request) {
    for (atc_mixer_voice *voice = request->voices; request->voice_count > 0;
         request->voice_count--, voice++) {
        if (voice->stream != NULL) {
            atc_stream_close(voice->stream);
        }
        atc_sound_close(voice->sound);
    }
    if (request->arena.host != NULL) {
        atc_arena_free(&request->arena);
    }
    *request = (atc_mixer_request){0};
}

static void free_ended(atc_mixer *mixer) {
    atc_mixer_control *control = &mixer->control;
    for (atc_mixer_request **link = &control->ended; *link != NULL;) {
        atc_mixer_request *request = *link;
        if (!atc_mixer_remove_streams(mixer, request)) {
            link = &request->next;
            continue;
        }
        *link = request->next;
        atc_request_clear(request);
        request->next = control->free;
        control->free = request;
    }
}

static void note_ended(atc_mixer *mixer, atc_mixer_request *request) {
    request->next = mixer->control.ended;
    mixer->control.ended = request;
}

void atc_mixer_collect(atc_mixer *mixer) {
    atc_mixer_control *control = &mixer->control;
    for (const atc_notice *notice; (notice = atc_ring_peek(&mixer->notices)) != NULL;
         atc_ring_pop(&mixer->notices)) {
        atc_mixer_event *event = atc_ring_reserve(&control->events);
        if (event != NULL) {
            *event = notice->event;
            atc_ring_commit(&control->events);
        }
        control->dropped_events += event == NULL ? 1 : 0;
        control->waiting -= notice->event.type != ATC_MIXER_ENDED ? 1 : 0;
        if (notice->event.type != ATC_MIXER_APPLIED || notice->request->voice_count == 0) {
            note_ended(mixer, notice->request);
        }
    }
    free_ended(mixer);
}

static atc_status read_moment(const atc_mixer *mixer, const atc_moment *given,
                              atc_mixer_request *request) {
    atc_moment moment = atc_moment_defaults();
    ATC_TRY(atc_sized_read(&moment, sizeof moment, given));
    const bool unset = moment.fade_seconds == ATC_UNSET;
    if (moment.not_before < 0 || (uint32_t)moment.fade_curve > ATC_FADE_EXPONENTIAL ||
        (uint32_t)moment.quantum >
            (request->pulse.beats > 0 ? ATC_QUANTUM_BAR : ATC_QUANTUM_IMMEDIATE) ||
        !(unset || (moment.fade_seconds >= 0 && moment.fade_seconds <= ATC_MAX_FADE_SECONDS))) {
        return ATC_INVALID_ARGUMENT;
    }
    const int32_t rate = mixer->options.sample_rate;
    const int32_t usual =
        request->type == ATC_ASK_BUS_PAUSE ? atc_cut_frames(rate) : atc_ramp_frames(rate);
    request->rise =
        (atc_move){unset ? 0 : (int32_t)llround(moment.fade_seconds * rate), moment.fade_curve};
    request->change = (atc_move){unset ? usual : request->rise.frames, moment.fade_curve};
    request->not_before = moment.not_before;
    request->quantum = moment.quantum;
    return atc_request_resolve(request, 0) ? ATC_OK : ATC_LIMIT_EXCEEDED;
}

atc_status atc_request_begin(atc_mixer *mixer, atc_ask type, const atc_pulse *pulse,
                             const atc_moment *moment, atc_mixer_request **request) {
    if (mixer == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_mixer_control *control = &mixer->control;
    atc_mixer_request timed = {.type = type,
                               .pulse = pulse != NULL ? *pulse : (atc_pulse){0},
                               .arena = {.host = &mixer->host}};
    ATC_TRY(read_moment(mixer, moment, &timed));
    atc_mixer_collect(mixer);
    if (control->waiting == mixer->options.queue_capacity || control->free == NULL) {
        return ATC_QUEUE_FULL;
    }
    *request = control->free;
    control->free = control->free->next;
    timed.id = ++control->last_id;
    timed.group = timed.id;
    **request = timed;
    return ATC_OK;
}

atc_status atc_request_end(atc_mixer *mixer, atc_mixer_request *request, atc_status prepared,
                           atc_operation *operation) {
    if (prepared != ATC_OK) {
        note_ended(mixer, request);
        free_ended(mixer);
        return prepared;
    }
    if (operation != NULL) {
        *operation = request->id;
    }
    mixer->control.waiting++;
    *(atc_mixer_request **)atc_ring_reserve(&mixer->inbox) = request;
    atc_ring_commit(&mixer->inbox);
    return ATC_OK;
}
