// The player beside OpenAL Soft: 16 stereo lanes crossfading, half of them filtered, in 10 ms
// blocks. Each figure is the least processor time of several runs, the two taking turns.
#include "crossfade.h"
#include "measure.h"
#include "openal_peer.h"

#include "base/cpu.h"
#include "base/random.h"
#include "base/thread.h"
#include "base/util.h"

#include <math.h>
#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    RATE = 48000,
    BLOCK = RATE / 100,
    SHORT_FRAMES = RATE / 4,
    LONG_FRAMES = 30 * RATE,
    BLOCKS = 2500,
    RUNS = 7,
    STREAM_BLOCKS = 25, // in each of OpenAL's queued buffers
};

typedef enum motion {
    STILL,
    MOVING_GAINS,
    MOVING_CUTOFFS
} motion;

typedef struct setting {
    const char *name;
    int32_t stem_frames, output_rate;
    motion motion;
    bool streamed;
    atc_cpu cpu;
} setting;

static float *stems[CROSSFADE_LANES];
static const char *paths[CROSSFADE_LANES];

static void make_stems(void) {
    uint64_t random = 1;
    for (int32_t lane = 0; lane < CROSSFADE_LANES; lane++) {
        stems[lane] = malloc(2 * sizeof(float) * LONG_FRAMES);
        require(stems[lane] != NULL, "allocating");
        for (int32_t i = 0; i < 2 * LONG_FRAMES; i++) {
            stems[lane][i] = (float)(atc_random_unit(&random) - 0.5);
        }
        char name[32];
        (void)snprintf(name, sizeof name, "%d.wav", (int)lane);
        paths[lane] = scratch_path(name);
        SF_INFO info = {
            .samplerate = RATE, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
        SNDFILE *file = sf_open(paths[lane], SFM_WRITE, &info);
        require(file != NULL && sf_writef_float(file, stems[lane], LONG_FRAMES) == LONG_FRAMES &&
                    sf_close(file) == 0,
                "writing a stem");
    }
}

static atc_music *make_music(const setting *scene) {
    atc_samples_def samples[CROSSFADE_LANES];
    atc_stem_def defs[CROSSFADE_LANES];
    for (int32_t lane = 0; lane < CROSSFADE_LANES; lane++) {
        samples[lane] = atc_samples_def_defaults();
        samples[lane].samples = stems[lane];
        samples[lane].frames = scene->stem_frames;
        samples[lane].sample_rate = RATE;
        defs[lane] = atc_stem_def_defaults();
        defs[lane].samples = scene->streamed ? NULL : &samples[lane];
        defs[lane].path = scene->streamed ? paths[lane] : NULL;
    }
    return crossfade_music(defs, scene->stem_frames);
}

static atc_player *start_player(atc_music *music, const setting *scene) {
    atc_player_options options = atc_player_options_defaults();
    options.sample_rate = scene->output_rate;
    options.cpu = scene->cpu;
    // The streaming thread's work is done on this one, where it is counted.
    options.streaming = ATC_STREAMING_PUMPED;
    atc_player *player = NULL;
    require(atc_player_create(music, &options, &player) == ATC_OK, "creating the player");
    crossfade_begin(player, 2.0 * BLOCKS / 100);
    return player;
}

// Turns round before a seek arrives, so that it never rests.
static float sweep_target(int32_t block) {
    return block / 50 % 2 == 0 ? 1.0F : 0.0F;
}

static double time_attacca(atc_music *music, const setting *scene) {
    atc_player *player = start_player(music, scene);
    float out[2 * BLOCK];
    atc_event event;
    const double start = thread_microseconds();
    for (int32_t block = 0; block < BLOCKS; block++) {
        if (scene->motion != STILL) {
            (void)atc_player_set(player, scene->motion == MOVING_GAINS ? "level" : "tone",
                                 sweep_target(block));
        }
        atc_player_render(player, out, (size_t)scene->output_rate / 100);
        if (scene->streamed) {
            (void)atc_player_pump(player, 0);
        }
        while (atc_player_poll(player, &event)) {
        }
    }
    const double elapsed = thread_microseconds() - start;
    crossfade_verify(player, CROSSFADE_LANES);
    atc_player_destroy(player);
    return elapsed / BLOCKS;
}

static void queue_from_file(SNDFILE *file, ALuint source, ALuint buffer) {
    static short samples[2 * BLOCK * STREAM_BLOCKS];
    require(sf_readf_short(file, samples, BLOCK * STREAM_BLOCKS) == BLOCK * STREAM_BLOCKS,
            "reading a stem");
    alBufferData(buffer, AL_FORMAT_STEREO16, samples, sizeof samples, RATE);
    alSourceQueueBuffers(source, 1, &buffer);
}

static void load_lane(const setting *scene, int32_t lane, ALuint source, const ALuint *buffers,
                      SNDFILE **file) {
    if (!scene->streamed) {
        alBufferData(buffers[0], AL_FORMAT_STEREO_FLOAT32, stems[lane],
                     scene->stem_frames * 2 * (ALsizei)sizeof(float), RATE);
        alSourcei(source, AL_BUFFER, (ALint)buffers[0]);
        alSourcei(source, AL_LOOPING, AL_TRUE);
        return;
    }
    *file = sf_open(paths[lane], SFM_READ, &(SF_INFO){0});
    require(*file != NULL, "opening a stem");
    for (int32_t i = 0; i < PEER_BUFFERS; i++) {
        queue_from_file(*file, source, buffers[i]);
    }
}

static double time_openal(const setting *scene) {
    openal_peer peer;
    peer_open(&peer, scene->output_rate);
    SNDFILE *files[PEER_LANES] = {0};
    for (int32_t lane = 0; lane < PEER_LANES; lane++) {
        load_lane(scene, lane, peer.sources[lane], peer.buffers[lane], &files[lane]);
    }
    alSourcePlayv(PEER_LANES, peer.sources);
    float out[2 * BLOCK];
    const double start = thread_microseconds();
    for (int32_t block = 0; block < BLOCKS; block++) {
        const float sweep = 0.1F + (float)(block % 50) / 100;
        if (scene->motion == MOVING_CUTOFFS) {
            peer_set_lowpass(&peer, sweep);
        }
        peer_crossfade(&peer, (float)(block + 1) / (2 * BLOCKS),
                       scene->motion == MOVING_GAINS ? sweep : 0.2F);
        peer_render(&peer, out, scene->output_rate / 100);
        for (int32_t lane = 0;
             scene->streamed && block > 1 && block % STREAM_BLOCKS == 1 && lane < PEER_LANES;
             lane++) {
            ALuint played = 0;
            alSourceUnqueueBuffers(peer.sources[lane], 1, &played);
            queue_from_file(files[lane], peer.sources[lane], played);
        }
    }
    const double elapsed = thread_microseconds() - start;
    for (int32_t lane = 0; scene->streamed && lane < PEER_LANES; lane++) {
        (void)sf_close(files[lane]);
    }
    peer_close(&peer);
    return elapsed / BLOCKS;
}

static void compare(const setting *scene) {
    if (!atc_cpu_supported(scene->cpu)) {
        return;
    }
    atc_music *music = make_music(scene);
    double ours = INFINITY;
    double theirs = INFINITY;
    for (int32_t run = 0; run < RUNS; run++) {
        ours = fmin(ours, time_attacca(music, scene));
        theirs = fmin(theirs, time_openal(scene));
    }
    atc_music_close(music);
    printf("%-44s %8.2f %12.2f %6.1fx\n", scene->name, ours, theirs, theirs / ours);
}

// What a game does each frame, with a render before every one, whose time is left out.
static void time_game_frame(void) {
    const setting scene = {"", SHORT_FRAMES, RATE, STILL, false, ATC_CPU_BEST};
    enum {
        PLAYERS = 16,
        ROUNDS = 2000
    };
    atc_music *music = make_music(&scene);
    atc_player *players[PLAYERS];
    for (int32_t i = 0; i < PLAYERS; i++) {
        players[i] = start_player(music, &scene);
    }
    // Reading the clock takes longer than one frame's calls, so it is read around several players'.
    int64_t least = INT64_MAX;
    int64_t total = 0;
    for (int32_t round = 0; round < ROUNDS; round++) {
        float out[2 * BLOCK];
        for (int32_t i = 0; i < PLAYERS; i++) {
            atc_player_render(players[i], out, BLOCK);
        }
        const int64_t start = atc_clock_nanoseconds();
        for (int32_t i = 0; i < PLAYERS; i++) {
            atc_event event;
            atc_position position;
            (void)atc_player_set(players[i], "level", (float)(round % 100) / 100);
            (void)atc_player_set(players[i], "tone", sweep_target(round));
            while (atc_player_poll(players[i], &event)) {
            }
            (void)atc_player_get_position(players[i], &position);
        }
        total += atc_clock_nanoseconds() - start;
        if (round % 100 == 99) {
            least = atc_min64(least, total);
            total = 0;
        }
    }
    printf("\nA game frame (two sets by name, polling, the position): %.3f us\n",
           (double)least / 1000 / 100 / PLAYERS);
    for (int32_t i = 0; i < PLAYERS; i++) {
        atc_player_destroy(players[i]);
    }
    atc_music_close(music);
}

int main(int argc, char **argv) {
    static const setting scenes[] = {
        {"48 kHz, 1.5 MB of stems", SHORT_FRAMES, RATE, STILL, false, ATC_CPU_BEST},
        {"48 kHz, 184 MB of stems", LONG_FRAMES, RATE, STILL, false, ATC_CPU_BEST},
        {"to 44.1 kHz, 1.5 MB of stems", SHORT_FRAMES, 44100, STILL, false, ATC_CPU_BEST},
        {"to 44.1 kHz, 184 MB of stems", LONG_FRAMES, 44100, STILL, false, ATC_CPU_BEST},
        {"48 kHz, 184 MB, every layer's gain moving", LONG_FRAMES, RATE, MOVING_GAINS, false,
         ATC_CPU_BEST},
        {"48 kHz, 184 MB, every cutoff moving", LONG_FRAMES, RATE, MOVING_CUTOFFS, false,
         ATC_CPU_BEST},
        {"48 kHz, streamed 16-bit WAV, reading included", LONG_FRAMES, RATE, STILL, true,
         ATC_CPU_BEST},
        {"48 kHz, 184 MB, SSE2", LONG_FRAMES, RATE, STILL, false, ATC_CPU_SSE2},
        {"48 kHz, 184 MB, scalar", LONG_FRAMES, RATE, STILL, false, ATC_CPU_SCALAR},
    };
    make_stems();
    atc_cpu best = ATC_CPU_BEST;
    (void)atc_cpu_resolve(best, &best);
    printf("Mixing 16 lanes, 8 filtered, on %s: microseconds per 10 ms\n", atc_cpu_name(best));
    printf("%-44s %8s %12s\n", "", "Attacca", "OpenAL Soft");
    for (size_t i = 0; i < ATC_COUNT(scenes); i++) {
        if (argc < 2 || strstr(scenes[i].name, argv[1]) != NULL) {
            compare(&scenes[i]);
        }
    }
    if (argc < 2 || strcmp(argv[1], "frame") == 0) {
        time_game_frame();
    }
    return 0;
}
