#include "pack_scale.h"

#include "measure.h"

#include "attacca/attacca.h"
#include "audiowrite/writer.h"
#include "base/thread.h"

#include <math.h>
#include <sndfile.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    RATE = LAYERED_RATE,
    BLOCK = 128,
    RUNS = 9,
    MANY_SECTIONS = 1000,
    EXCERPT_SECONDS = 16,
    SIZE_BYTES = 16, // before each allocation
};

static atc_host libc;
static const char *const *files;
static _Atomic int64_t live_bytes, peak_bytes;

static void *allocate(void *context, size_t bytes) {
    (void)context;
    char *block = malloc(bytes + SIZE_BYTES);
    if (block == NULL) {
        return NULL;
    }
    memcpy(block, &bytes, sizeof bytes);
    const int64_t live = atomic_fetch_add(&live_bytes, (int64_t)bytes) + (int64_t)bytes;
    peak_bytes = live > peak_bytes ? live : peak_bytes;
    return block + SIZE_BYTES;
}

static void release(void *context, void *memory) {
    (void)context;
    char *block = (char *)memory - SIZE_BYTES;
    size_t bytes = 0;
    memcpy(&bytes, block, sizeof bytes);
    live_bytes -= (int64_t)bytes;
    free(block);
}

static atc_status open_numbered(void *context, const char *path, void **file, uint64_t *bytes) {
    return libc.open_file(context, files[strtol(path, NULL, 10) % LAYERED_LAYERS], file, bytes);
}

// Each stem has its own name, index and pages in the player's cache. Only their bytes on disk are
// shared, which spares the benchmark gigabytes of writing.
static const char *make_pack(atc_arena *arena, const char *const *stems, int32_t sections) {
    static const char *paths[MANY_SECTIONS * LAYERED_LAYERS];
    for (int32_t i = 0; i < sections * LAYERED_LAYERS; i++) {
        paths[i] = layered_name(arena, i);
    }
    files = stems;
    atc_host host = libc;
    host.open_file = open_numbered;
    const atc_music_def def = layered_music(arena, paths, sections, NULL);
    return layered_pack(&def, "scale.mpack", &host);
}

static const char *make_excerpt(const char *song, const char *name) {
    static float samples[2 * EXCERPT_SECONDS * RATE];
    const int64_t frames = EXCERPT_SECONDS * RATE;
    SF_INFO info = {0};
    SNDFILE *file = sf_open(song, SFM_READ, &info);
    require(file != NULL && info.channels == 2 && sf_seek(file, 30 * RATE, SEEK_SET) > 0 &&
                sf_readf_float(file, samples, frames) == frames && sf_close(file) == 0,
            "reading a song");
    const char *path = scratch_path(name);
    const atc_audio_format format = atc_audio_format_defaults(ATC_CODEC_VORBIS, RATE);
    atc_audio_writer *writer = NULL;
    require(atc_audio_writer_open(&libc, path, &format, &writer) == ATC_OK &&
                atc_audio_writer_write(writer, samples, frames) == ATC_OK &&
                atc_audio_writer_commit(writer) == ATC_OK,
            "writing an excerpt");
    return path;
}

static atc_player *open_and_play(const char *path, atc_streaming streaming) {
    atc_host host = atc_host_defaults();
    host.allocate = allocate;
    host.release = release;
    atc_music_options counted = atc_music_options_defaults();
    counted.host = &host;
    atc_player_options options = atc_player_options_defaults();
    options.streaming = streaming;
    atc_music *music = NULL;
    atc_player *player = NULL;
    peak_bytes = 0;
    require(atc_music_open(path, &counted, &music) == ATC_OK &&
                atc_player_create(music, &options, &player) == ATC_OK &&
                atc_player_play(player, NULL) == ATC_OK,
            "playing a pack");
    atc_music_close(music);
    return player;
}

static void report_opening(const char *path) {
    double least = INFINITY;
    double least_processor = INFINITY;
    for (int32_t run = 0; run < RUNS; run++) {
        const int64_t start = atc_clock_nanoseconds();
        const double processor_start = process_microseconds();
        atc_player *player = open_and_play(path, ATC_STREAMING_THREAD);
        for (float out[2 * BLOCK] = {0}; out[BLOCK] == 0; atc_sleep_microseconds(200)) {
            atc_player_render(player, out, BLOCK);
        }
        least = fmin(least, (double)(atc_clock_nanoseconds() - start) / 1e6);
        least_processor = fmin(least_processor, (process_microseconds() - processor_start) / 1e3);
        atc_player_destroy(player);
    }
    printf("\nA pack of 1,000 sections of 8 layers, each %d s, in the system's file cache:\n"
           "  opens and sounds in %.1f ms (%.1f ms of processor), allocating at most %.1f MB\n",
           EXCERPT_SECONDS, least, least_processor, (double)peak_bytes / 1e6);
}

static void report_memory(const char *path, const char *name) {
    atc_player *player = open_and_play(path, ATC_STREAMING_PUMPED);
    atc_music_info info;
    atc_stats stats;
    require(atc_music_get_info(atc_player_music(player), &info) == ATC_OK, "describing the music");
    const int64_t at_start = live_bytes;
    peak_bytes = at_start;
    uint64_t held = 0;
    for (int32_t block = 0; block < 60 * RATE / BLOCK; block++) {
        float out[2 * BLOCK];
        atc_player_render(player, out, BLOCK);
        (void)atc_player_pump(player, 0);
        require(atc_player_get_stats(player, &stats) == ATC_OK && stats.starved_frames == 0,
                "keeping every lane sounding");
        held = stats.lane_bytes > held ? stats.lane_bytes : held;
    }
    printf("  %-16s %10.0f %14.0f %16.1f %9.0f\n", name, (double)stats.memory_bytes / 1000,
           (double)held / 1000, (double)(peak_bytes - at_start) / 1000,
           (double)info.index_bytes / 1000);
    atc_player_destroy(player);
}

void report_pack_scale(atc_arena *arena, const char *const songs[static LAYERED_LAYERS]) {
    static const char *excerpts[LAYERED_LAYERS];
    libc = *arena->host;
    for (int32_t i = 0; i < LAYERED_LAYERS; i++) {
        excerpts[i] = make_excerpt(songs[i], layered_name(arena, i));
    }
    report_opening(make_pack(arena, excerpts, MANY_SECTIONS));
    printf("\nKB over a minute of 8 sections of 8 layers, against the length of their stems:\n");
    printf("  %-16s %10s %14s %16s %9s\n", "", "the player", "held by lanes", "taken in play",
           "indexes");
    report_memory(make_pack(arena, excerpts, 8), "16 s excerpts");
    report_memory(make_pack(arena, songs, 8), "whole songs");
}
