// Reading ahead for every stream of a mixer, a page of each in turn.
#include "mixer/mixer.h"

static int32_t pump(atc_mixer *mixer, int32_t limit) {
    int32_t pages = 0;
    for (int32_t before = -1; before < pages && !atomic_load(&mixer->closing);) {
        before = pages;
        // The control thread holds the flag only to move a few pointers.
        while (atomic_exchange(&mixer->streams_in_use, true)) {
        }
        for (atc_stream *stream = atomic_load(&mixer->streams); stream != NULL && pages < limit;
             stream = stream->older) {
            pages += atc_loader_load_next(&stream->pool.cache.loader) ? 1 : 0;
        }
        atomic_store(&mixer->streams_in_use, false);
    }
    return pages;
}

static void pump_all(void *context) {
    (void)pump(context, INT32_MAX);
}

int32_t atc_mixer_pump(atc_mixer *mixer, int32_t max_pages) {
    const bool pumped = mixer != NULL && mixer->options.streaming == ATC_STREAMING_PUMPED;
    return pumped ? pump(mixer, max_pages > 0 ? max_pages : INT32_MAX) : 0;
}

atc_status atc_mixer_add_stream(atc_mixer *mixer, atc_stream *stream) {
    if (mixer->options.streaming == ATC_STREAMING_THREAD && mixer->worker == NULL) {
        ATC_TRY(atc_worker_start(&mixer->host, pump_all, mixer, &mixer->worker));
    }
    stream->pool.cache.worker = mixer->worker;
    stream->older = atomic_load(&mixer->streams);
    atomic_store(&mixer->streams, stream);
    return ATC_OK;
}

static bool has_stream(const atc_mixer_request *request, const atc_stream *stream) {
    for (int32_t i = 0; i < request->voice_count; i++) {
        if (request->voices[i].stream != NULL &&
            (stream == NULL || request->voices[i].stream == stream)) {
            return true;
        }
    }
    return false;
}

bool atc_mixer_remove_streams(atc_mixer *mixer, const atc_mixer_request *request) {
    if (!has_stream(request, NULL)) {
        return true;
    }
    if (atomic_exchange(&mixer->streams_in_use, true)) {
        return false;
    }
    atc_stream *newest = atomic_load(&mixer->streams);
    for (atc_stream **link = &newest; *link != NULL;) {
        if (has_stream(request, *link)) {
            *link = (*link)->older;
        } else {
            link = &(*link)->older;
        }
    }
    atomic_store(&mixer->streams, newest);
    atomic_store(&mixer->streams_in_use, false);
    return true;
}
