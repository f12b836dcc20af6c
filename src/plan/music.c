// The life of an atc_music.
#include "plan/music.h"

#include "base/cpu.h"
#include "base/host.h"
#include "base/sized.h"
#include "plan/place.h"

void atc_report_out_of_memory(atc_reporter *reporter) {
    reporter->line = 0;
    atc_report_error(atc_at(reporter, NULL), "out-of-memory", "free some memory, or preload less",
                     "memory ran out while loading");
}

static atc_music *allocate_music(const atc_host *host, const char *path) {
    atc_music *music = atc_allocate(host, 1, sizeof *music);
    if (music == NULL) {
        return NULL;
    }
    music->host = *host;
    music->arena.host = &music->host;
    atomic_init(&music->holders, 1);
    music->path = atc_arena_copy_text(&music->arena, path == NULL ? "" : path);
    if (music->path == NULL) {
        atc_music_close(music);
        return NULL;
    }
    return music;
}

atc_status atc_music_begin(const char *path, const atc_music_options *options, atc_music **music) {
    if (music == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *music = NULL;
    atc_music_options ours = atc_music_options_defaults();
    atc_host host = atc_host_defaults();
    atc_reporter reporter = {.host = &host, .file = path};
    if (atc_sized_read(&ours, sizeof ours, options) != ATC_OK ||
        atc_host_resolve(ours.host, &host) != ATC_OK) {
        return ATC_FAIL(&reporter, ATC_INVALID_ARGUMENT, "invalid-struct",
                        "start from the *_defaults() functions, and give whole groups of callbacks",
                        "the options or their host are not filled in properly");
    }
    atc_cpu cpu = ATC_CPU_SCALAR;
    if (atc_cpu_resolve(ours.cpu, &cpu) != ATC_OK) {
        return ATC_FAIL(&reporter, ATC_UNSUPPORTED, "unsupported-cpu", "use ATC_CPU_BEST",
                        "this processor or build cannot run the code path asked for");
    }
    *music = allocate_music(&host, path);
    if (*music == NULL) {
        atc_report_out_of_memory(&reporter);
        return ATC_OUT_OF_MEMORY;
    }
    (*music)->cpu = cpu;
    return ATC_OK;
}

atc_status atc_music_finish(atc_status status, atc_music **music) {
    if (status != ATC_OK) {
        atc_music_close(*music);
        *music = NULL;
    }
    return status;
}

void atc_music_retain(atc_music *music) {
    atomic_fetch_add_explicit(&music->holders, 1, memory_order_relaxed);
}

void atc_music_close(atc_music *music) {
    if (music == NULL || atomic_fetch_sub_explicit(&music->holders, 1, memory_order_acq_rel) > 1) {
        return;
    }
    const atc_host host = music->host;
    atc_arena_free(&music->arena);
    atc_release(&host, music);
}
