// Creating and destroying a mixer, and what the control thread can learn of it.
#include "mixer/mixer.h"

#include "base/host.h"
#include "base/maths.h"
#include "base/options.h"
#include "base/sized.h"

enum {
    MOST_QUEUED = 1 << 16,
    MOST_VOICES = 4096,
    LEAST_READ_AHEAD = 4096
};

static atc_status check_options(const atc_host *host, atc_mixer_options *options) {
    atc_reporter reporter = {.host = host};
    const atc_option_range ranges[] = {
        {"sample_rate", options->sample_rate, ATC_MIN_SAMPLE_RATE, ATC_MAX_SAMPLE_RATE},
        {"bus_count", options->bus_count, 1, ATC_MAX_BUSES},
        {"max_voices", options->max_voices, 1, MOST_VOICES},
        {"queue_capacity", options->queue_capacity, 1, MOST_QUEUED},
        {"event_capacity", options->event_capacity, 1, MOST_QUEUED},
        {"streaming", options->streaming, ATC_STREAMING_THREAD, ATC_STREAMING_OFFLINE},
        {"read_ahead_seconds", options->read_ahead_seconds, 0, 60},
        {"first_frame", (double)options->first_frame, 0, (double)INT64_MAX},
        {"limiter_ceiling_db", options->limiter_ceiling_db, -24, 0},
        {"limiter_release_seconds", options->limiter_release_seconds, 0.001, 10},
    };
    ATC_TRY(atc_check_options(&reporter, "atc_mixer_options", ranges, ATC_COUNT(ranges)));
    return atc_check_cpu_option(&reporter, &options->cpu);
}

static atc_status build_control_side(atc_mixer *mixer) {
    const atc_mixer_options *options = &mixer->options;
    // Each request in use is waiting, or has a voice, or has ended while a pump was busy.
    const int32_t count = options->queue_capacity + 2 * options->max_voices;
    mixer->requests = atc_arena_allocate(&mixer->arena, (size_t)count, sizeof *mixer->requests);
    if (mixer->requests == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    mixer->request_count = count;
    for (atc_mixer_request *request = mixer->requests; request < mixer->requests + count;
         request++) {
        request->next = mixer->control.free;
        mixer->control.free = request;
    }
    ATC_TRY(
        atc_ring_init(&mixer->inbox, &mixer->arena, (uint32_t)count, sizeof(atc_mixer_request *)));
    ATC_TRY(atc_ring_init(&mixer->notices, &mixer->arena, 2 * (uint32_t)count, sizeof(atc_notice)));
    return atc_ring_init(&mixer->control.events, &mixer->arena, (uint32_t)options->event_capacity,
                         sizeof(atc_mixer_event));
}

static atc_status build_audio_side(atc_mixer *mixer) {
    const atc_mixer_options *options = &mixer->options;
    atc_mixer_audio *audio = &mixer->audio;
    audio->frame = options->first_frame;
    atomic_init(&mixer->rendered_until, audio->frame);
    audio->scratch.kernels = atc_mix_kernels_for(options->cpu);
    audio->voices =
        atc_arena_allocate(&mixer->arena, (size_t)options->max_voices, sizeof(atc_mixer_voice *));
    audio->buses =
        atc_arena_allocate(&mixer->arena, (size_t)options->bus_count, sizeof *audio->buses);
    if (audio->voices == NULL || audio->buses == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (atc_bus *bus = audio->buses; bus < audio->buses + options->bus_count; bus++) {
        bus->gain = atc_fader_holding(1);
        bus->presence = atc_fader_holding(1);
        bus->duck_gain = 1;
    }
    if (options->limiter) {
        const atc_limiter_settings settings = {(float)atc_gain_from_db(options->limiter_ceiling_db),
                                               (float)options->limiter_release_seconds};
        audio->limiter = atc_limiter_create(&mixer->arena, options->sample_rate, settings);
        mixer->latency = atc_limiter_latency(options->sample_rate);
        return audio->limiter != NULL ? ATC_OK : ATC_OUT_OF_MEMORY;
    }
    return ATC_OK;
}

atc_status atc_mixer_create(const atc_mixer_options *options, atc_mixer **mixer) {
    if (mixer == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *mixer = NULL;
    atc_mixer_options checked = atc_mixer_options_defaults();
    atc_host host;
    ATC_TRY(atc_sized_read(&checked, sizeof checked, options));
    ATC_TRY(atc_host_resolve(checked.host, &host));
    ATC_TRY(check_options(&host, &checked));
    atc_mixer *created = atc_allocate(&host, 1, sizeof *created);
    if (created == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    created->host = host;
    created->arena.host = &created->host;
    created->options = checked;
    created->read_ahead =
        atc_max64((int64_t)(checked.read_ahead_seconds * checked.sample_rate), LEAST_READ_AHEAD);
    atc_status status = build_control_side(created);
    status = status == ATC_OK ? build_audio_side(created) : status;
    if (status != ATC_OK) {
        atc_mixer_destroy(created);
        return status;
    }
    *mixer = created;
    return ATC_OK;
}

void atc_mixer_destroy(atc_mixer *mixer) {
    if (mixer == NULL) {
        return;
    }
    const atc_host host = mixer->host;
    atomic_store(&mixer->closing, true);
    atc_worker_stop(mixer->worker);
    for (int32_t i = 0; i < mixer->request_count; i++) {
        atc_request_clear(&mixer->requests[i]);
    }
    atc_arena_free(&mixer->arena);
    atc_release(&host, mixer);
}

bool atc_mixer_poll_sized(atc_mixer *mixer, atc_mixer_event *event, size_t size) {
    if (mixer == NULL || event == NULL) {
        return false;
    }
    if (atc_ring_peek(&mixer->control.events) == NULL) {
        atc_mixer_collect(mixer);
    }
    const atc_mixer_event *oldest = atc_ring_peek(&mixer->control.events);
    if (oldest != NULL) {
        atc_sized_write(event, size, oldest, sizeof *oldest);
        atc_ring_pop(&mixer->control.events);
    }
    return oldest != NULL;
}

atc_status atc_mixer_stats_sized(atc_mixer *mixer, atc_mixer_stats *stats, size_t size) {
    if (mixer == NULL || stats == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_mixer_stats found = {
        .frame = atomic_load(&mixer->rendered_until),
        .latency_frames = mixer->latency,
        .voices = atomic_load(&mixer->voices_playing),
        .starved_frames = atomic_load(&mixer->starved_frames),
        .dropped_events = mixer->control.dropped_events,
    };
    atc_sized_write(stats, size, &found, sizeof found);
    return ATC_OK;
}
