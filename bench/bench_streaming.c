// Streamed Vorbis through the public API, beside libvorbisfile feeding OpenAL Soft:
// bench_streaming [PART OF A ROW'S NAME | calls | scale]
//
// Two sections of eight real stems crossfade, so 16 lanes sound, half of them filtered, and no two
// at the same place in a file. Times are the processor time of all threads, reading included: the
// least of several runs, which take turns.
#include "layered.h"
#include "measure.h"
#include "openal_peer.h"
#include "pack_scale.h"

#include "attacca/attacca.h"
#include "base/file.h"
#include "base/host.h"
#include "base/thread.h"
#include "base/util.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#define SONGS "/usr/share/games/fretsonfire/data/songs/sectoid/*/*.ogg"

enum {
    RATE = LAYERED_RATE,
    BLOCK = RATE / 100,
    BLOCKS = 1000,
    RUNS = 7,
    BUFFER_BLOCKS = 25, // in each of OpenAL's queued buffers
    BURST_BLOCKS = 10,  // rendered between two pauses for the streaming thread
    SMALL_BLOCK = 128,
    SMALL_BLOCKS = 8000,
};

typedef enum storage {
    LOOSE,
    PACK,
    PACK_IN_MEMORY,
    STORAGES
} storage;

typedef struct scene {
    const char *name;
    storage storage;
    bool half_silent;
    atc_streaming streaming;
} scene;

static const int64_t entries[] = {30 * RATE, 70 * RATE};
static const char *paths[PEER_LANES];
static atc_host host;
static atc_arena arena = {.host = &host};

static bool is_silent(const scene *playing, int32_t lane) {
    return playing->half_silent && lane % LAYERED_LAYERS >= LAYERED_LAYERS / 2;
}

static atc_stats stats_of(atc_player *player) {
    atc_stats stats;
    require(atc_player_get_stats(player, &stats) == ATC_OK, "reading statistics");
    return stats;
}

static void enter(atc_player *player, const char *section, double fade_beats) {
    atc_timing timing = atc_timing_defaults();
    timing.quantum = ATC_QUANTUM_BEAT;
    timing.entry_marker = "entry";
    timing.fade_out_beats = fade_beats;
    timing.fade_in_beats = fade_beats;
    const uint64_t before = stats_of(player).transitions;
    require(atc_player_goto(player, section, &timing) == ATC_OK, "asking for a transition");
    while (stats_of(player).transitions == before) {
        float out[2 * BLOCK];
        atc_player_render(player, out, BLOCK);
        (void)atc_player_pump(player, 0);
        atc_sleep_microseconds(200);
    }
}

static atc_player *start_player(atc_music *music, atc_streaming streaming) {
    atc_player_options options = atc_player_options_defaults();
    options.streaming = streaming;
    atc_player *player = NULL;
    require(atc_player_create(music, &options, &player) == ATC_OK &&
                atc_player_play(player, "1") == ATC_OK,
            "starting the player");
    return player;
}

// Infinite if a busy machine kept the streaming thread from its work.
static double time_attacca(atc_music *music, const scene *playing) {
    atc_player *player = start_player(music, playing->streaming);
    for (int32_t layer = 0; layer < LAYERED_LAYERS; layer++) {
        (void)atc_player_set_layer(player, layered_name(&arena, layer),
                                   is_silent(playing, layer) ? ATC_SILENCE_DB : -14, NULL);
    }
    enter(player, "0", 0.1);
    enter(player, "1", 4.0 * BLOCKS / 100);
    const uint64_t starved = stats_of(player).starved_frames;
    float out[2 * BLOCK];
    atc_event event;
    const double start = process_microseconds();
    for (int32_t block = 0; block < BLOCKS; block++) {
        atc_player_render(player, out, BLOCK);
        while (atc_player_poll(player, &event)) {
        }
        if (playing->streaming == ATC_STREAMING_PUMPED) {
            (void)atc_player_pump(player, 0);
        } else if (block % BURST_BLOCKS == 0) {
            atc_sleep_microseconds(5000);
        }
    }
    const double elapsed = process_microseconds() - start;
    const atc_stats stats = stats_of(player);
    require(stats.lanes == (playing->half_silent ? PEER_LANES / 2 : PEER_LANES),
            "keeping the lanes sounding");
    atc_player_destroy(player);
    return stats.starved_frames == starved ? elapsed / BLOCKS : INFINITY;
}

// Floats are libvorbisfile's cheapest output, and OpenAL's cheapest input.
static void queue_from_file(OggVorbis_File *file, ALuint source, ALuint buffer) {
    static float samples[2 * BLOCK * BUFFER_BLOCKS];
    for (int done = 0; done < BLOCK * BUFFER_BLOCKS;) {
        float **channels = NULL;
        const int frames = (int)ov_read_float(file, &channels, BLOCK * BUFFER_BLOCKS - done, NULL);
        require(frames > 0, "decoding");
        const float *right = channels[ov_info(file, -1)->channels - 1];
        for (int i = 0; i < frames; i++, done++) {
            samples[2 * done] = channels[0][i];
            samples[2 * done + 1] = right[i];
        }
    }
    alBufferData(buffer, AL_FORMAT_STEREO_FLOAT32, samples, sizeof samples, RATE);
    alSourceQueueBuffers(source, 1, &buffer);
}

// A silent source must still be fed, or it could not return in time with the others.
static double time_peer(const scene *playing) {
    static OggVorbis_File files[PEER_LANES];
    openal_peer peer;
    peer_open(&peer, RATE);
    for (int32_t lane = 0; lane < PEER_LANES; lane++) {
        require(ov_fopen(paths[lane], &files[lane]) == 0 &&
                    ov_pcm_seek(&files[lane], entries[lane / LAYERED_LAYERS]) == 0,
                "opening a stem");
        for (int32_t i = 0; i < PEER_BUFFERS; i++) {
            queue_from_file(&files[lane], peer.sources[lane], peer.buffers[lane][i]);
        }
        alSourcef(peer.sources[lane], AL_MAX_GAIN, is_silent(playing, lane) ? 0 : 1);
    }
    alSourcePlayv(PEER_LANES, peer.sources);
    float out[2 * BLOCK];
    const double start = process_microseconds();
    for (int32_t block = 1; block <= BLOCKS; block++) {
        peer_crossfade(&peer, (float)block / (2 * BLOCKS), 0.2F);
        peer_render(&peer, out, BLOCK);
        for (int32_t lane = 0; block % BUFFER_BLOCKS == 0 && lane < PEER_LANES; lane++) {
            ALuint played = 0;
            alSourceUnqueueBuffers(peer.sources[lane], 1, &played);
            queue_from_file(&files[lane], peer.sources[lane], played);
        }
        if (playing->streaming == ATC_STREAMING_THREAD && block % BURST_BLOCKS == 0) {
            atc_sleep_microseconds(5000);
        }
    }
    const double elapsed = process_microseconds() - start;
    for (int32_t lane = 0; lane < PEER_LANES; lane++) {
        (void)ov_clear(&files[lane]);
    }
    peer_close(&peer);
    return elapsed / BLOCKS;
}

static void compare(atc_music *music, const scene *playing) {
    double ours = INFINITY;
    double theirs = INFINITY;
    for (int32_t run = 0; run < RUNS; run++) {
        ours = fmin(ours, time_attacca(music, playing));
        theirs = fmin(theirs, time_peer(playing));
    }
    printf("%-44s %8.1f %12.1f %6.2fx\n", playing->name, ours, theirs, theirs / ours);
}

typedef struct call_times {
    double least[SMALL_BLOCKS]; // of each call, over the runs
    double worst;               // of any call in any run
    uint64_t lane_bytes;        // the most for each lane while all 16 sound
    atc_stats stats;
} call_times;

// Every two seconds, a crossfade of one second into the middle of the other section.
static void time_calls(atc_music *music, call_times *times) {
    atc_player *player = start_player(music, ATC_STREAMING_PUMPED);
    atc_timing timing = atc_timing_defaults();
    timing.quantum = ATC_QUANTUM_BEAT;
    timing.fade_out_beats = 2;
    timing.fade_in_beats = 2;
    const int32_t period = 2 * RATE / SMALL_BLOCK;
    for (int32_t block = 0; block < SMALL_BLOCKS; block++) {
        if (block % period == period / 2) {
            timing.entry = block / period % 4 < 2 ? ATC_ENTRY_MARKER : ATC_ENTRY_SYNC;
            timing.entry_marker = timing.entry == ATC_ENTRY_MARKER ? "entry" : NULL;
            (void)atc_player_goto(player, block / period % 2 == 0 ? "0" : "1", &timing);
        }
        float out[2 * SMALL_BLOCK];
        const double start = thread_microseconds();
        atc_player_render(player, out, SMALL_BLOCK);
        const double elapsed = thread_microseconds() - start;
        times->least[block] = fmin(times->least[block], elapsed);
        times->worst = fmax(times->worst, elapsed);
        (void)atc_player_pump(player, 0);
        times->stats = stats_of(player);
        if (times->stats.lanes == PEER_LANES &&
            times->stats.lane_bytes / PEER_LANES > times->lane_bytes) {
            times->lane_bytes = times->stats.lane_bytes / PEER_LANES;
        }
    }
    require(times->stats.transitions >= SMALL_BLOCKS / (uint64_t)period - 1 &&
                times->stats.starved_frames == 0,
            "making every transition");
    atc_player_destroy(player);
}

static void report_calls(atc_music *music) {
    static call_times times;
    for (int32_t block = 0; block < SMALL_BLOCKS; block++) {
        times.least[block] = INFINITY;
    }
    for (int32_t run = 0; run < RUNS; run++) {
        time_calls(music, &times);
    }
    double total = 0;
    double worst = 0;
    for (int32_t block = 0; block < SMALL_BLOCKS; block++) {
        total += times.least[block];
        worst = fmax(worst, times.least[block]);
    }
    const double duration = 1e6 * SMALL_BLOCK / RATE;
    printf("\nRender calls of %d frames (%.0f us), over %d transitions, in thread time:\n"
           "  mean %.1f us, worst %.1f us (%.1f%% of the block), taking each call's least time\n"
           "  worst in any run, the machine's interruptions included: %.1f us (%.1f%%)\n",
           SMALL_BLOCK, duration, (int)times.stats.transitions, total / SMALL_BLOCKS, worst,
           100 * worst / duration, times.worst, 100 * times.worst / duration);
    atc_music_info info;
    require(atc_music_get_info(music, &info) == ATC_OK, "describing the music");
    printf("Memory: at most %.1f KB for each sounding lane\n"
           "  apart: %.0f KB of shared tables, %.0f KB of indexes, %.0f KB of ready entry points\n",
           (double)times.lane_bytes / 1000, (double)info.table_bytes / 1000,
           (double)info.index_bytes / 1000, (double)times.stats.entry_bytes / 1000);
}

int main(int argc, char **argv) {
    static const scene scenes[] = {
        {"loose files, 16 sounding, pumped", LOOSE, false, ATC_STREAMING_PUMPED},
        {"loose files, 16 sounding, streaming thread", LOOSE, false, ATC_STREAMING_THREAD},
        {"loose files, half silent, pumped", LOOSE, true, ATC_STREAMING_PUMPED},
        {"loose files, half silent, streaming thread", LOOSE, true, ATC_STREAMING_THREAD},
        {"pack, 16 sounding, pumped", PACK, false, ATC_STREAMING_PUMPED},
        {"pack, 16 sounding, streaming thread", PACK, false, ATC_STREAMING_THREAD},
        {"pack, half silent, pumped", PACK, true, ATC_STREAMING_PUMPED},
        {"pack, half silent, streaming thread", PACK, true, ATC_STREAMING_THREAD},
        {"pack in memory, 16 sounding", PACK_IN_MEMORY, false, ATC_STREAMING_PUMPED},
    };
    const char *only = argc > 1 ? argv[1] : "";
    static glob_t songs;
    require(atc_host_resolve(NULL, &host) == ATC_OK && glob(SONGS, 0, NULL, &songs) == 0 &&
                songs.gl_pathc == LAYERED_LAYERS,
            "finding music: install fretsonfire-songs-sectoid");
    for (size_t lane = 0; lane < PEER_LANES; lane++) {
        paths[lane] = songs.gl_pathv[lane % LAYERED_LAYERS];
    }
    const atc_music_def def = layered_music(&arena, paths, 2, entries);
    const char *pack = layered_pack(&def, "songs.mpack", NULL);
    char *bytes = NULL;
    size_t size = 0;
    atc_music *music[STORAGES] = {0};
    require(atc_music_create(&def, NULL, &music[LOOSE]) == ATC_OK &&
                atc_music_open(pack, NULL, &music[PACK]) == ATC_OK &&
                atc_file_load(&host, pack, SIZE_MAX / 2, &bytes, &size) == ATC_OK &&
                atc_music_open_memory(bytes, size, NULL, &music[PACK_IN_MEMORY]) == ATC_OK,
            "opening the music");

    printf("Streaming 16 lanes of Vorbis, 8 filtered: microseconds per 10 ms, all threads\n");
    printf("%-44s %8s %12s\n", "", "Attacca", "vorbisfile+AL");
    for (size_t i = 0; i < ATC_COUNT(scenes); i++) {
        if (strstr(scenes[i].name, only) != NULL) {
            compare(music[scenes[i].storage], &scenes[i]);
        }
    }
    if (strstr("calls", only) != NULL) {
        report_calls(music[PACK]);
    }
    if (strstr("scale", only) != NULL) {
        report_pack_scale(&arena, paths);
    }
    for (storage each = LOOSE; each < STORAGES; each++) {
        atc_music_close(music[each]);
    }
    atc_release(&host, bytes);
    atc_arena_free(&arena);
    globfree(&songs);
    return 0;
}
