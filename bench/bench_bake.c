// A bake against libvorbisenc alone on the same stems and as many threads, and a bake with nothing
// changed against a full one. One song is played on each built-in synthesizer, with no inserts.
#include "measure.h"

#include "audiofile/reader.h"
#include "bake/bake.h"
#include "base/host.h"
#include "base/random.h"
#include "base/thread.h"

#include <glob.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <vorbis/vorbisenc.h>

enum {
    RATE = 48000,
    QUALITY = 6,
    SECTIONS = 2,
    SECTION_TICKS = 8 * 3840,
    ROUNDS = 3,
    MOST_FILES = 64,
    MOST_THREADS = 16,
    BLOCK = 4096,
};

typedef enum synthesizer {
    ZZFX,
    FM,
} synthesizer;

static const struct {
    const char *layer;
    const char *sounds[2];       // ZzFX parameters, and an FM preset
    int32_t step, chord, lowest; // ticks between notes, notes at once, and their register
} tracks[] = {
    {"harmony", {"[.2,0,220,.2,1.4,.4,1]", "pad"}, 3840, 4, 55},
    {"harmony", {"[.3,0,440,,.05,.6]", "harp"}, 480, 1, 67},
    {"bass", {"[.7,0,110,.005,.16,.08,1,1.6]", "bass"}, 480, 1, 33},
    {"drums", {"[.9,0,60,,.03,.18,0,2,-6]", "kit"}, 240, 1, 36},
    {"drums", {"[.4,0,900,,.01,.04,4,,,,,,,8]", "kit"}, 480, 1, 42},
    {"melody", {"[.4,0,440,.01,.3,.2,2]", "brass"}, 960, 1, 62},
};

static void write_track(FILE *file, size_t index, synthesizer synth) {
    (void)fprintf(
        file,
        "%s{\"id\": \"t%zu\", \"layer\": \"%s\", \"instrument\": {\"builtin\": %s: \"%s\"},\n"
        "\"clips\": [{\"length\": %d, \"notes\": [",
        index == 0 ? "" : ",", index, tracks[index].layer,
        synth == FM ? "\"fm\", \"preset\"" : "\"zzfx\", \"params\"", tracks[index].sounds[synth],
        SECTIONS * SECTION_TICKS);
    uint64_t seed = index;
    for (int32_t note = 0;
         note < SECTIONS * SECTION_TICKS / tracks[index].step * tracks[index].chord; note++) {
        const int32_t pitch = tracks[index].lowest + 3 * (note % tracks[index].chord) +
                              (int32_t)(atc_random_next(&seed) % 12);
        (void)fprintf(file, "%s{\"pitch\": %d, \"start\": %d, \"length\": %d}\n",
                      note == 0 ? "" : ",", (int)pitch,
                      (int)(note / tracks[index].chord * tracks[index].step),
                      (int)tracks[index].step);
    }
    (void)fputs("]}]}", file);
}

static const char *write_song(synthesizer synth) {
    const char *path = scratch_path("song.msong");
    FILE *file = fopen(path, "w");
    require(file != NULL, "writing the song");
    (void)fprintf(file, "{\"tempo\": 120, \"render\": {\"quality\": %d}, \"tracks\": [", QUALITY);
    for (size_t i = 0; i < ATC_COUNT(tracks); i++) {
        write_track(file, i, synth);
    }
    (void)fputs("], \"adaptive\": {\"start\": \"s0\", \"layers\": [{\"id\": \"harmony\"}, {\"id\": "
                "\"bass\"}, {\"id\": \"drums\"}, {\"id\": \"melody\"}], \"sections\": [",
                file);
    for (int i = 0; i < SECTIONS; i++) {
        (void)fprintf(file, "%s{\"id\": \"s%d\", \"start\": %d, \"end\": %d, \"loop\": true}",
                      i == 0 ? "" : ",", i, i * SECTION_TICKS, (i + 1) * SECTION_TICKS);
    }
    (void)fputs("]}}", file);
    require(fclose(file) == 0, "writing the song");
    return path;
}

typedef struct cost {
    double processor, clock; // milliseconds
} cost;

static cost now(void) {
    return (cost){process_microseconds() / 1e3, (double)atc_clock_nanoseconds() / 1e6};
}

static void keep_least(cost *least, cost start) {
    const cost end = now();
    least->processor = fmin(least->processor, end.processor - start.processor);
    least->clock = fmin(least->clock, end.clock - start.clock);
}

// From opening the song to the last rename.
static atc_bake_report bake(const char *path, atc_audio_codec codec, int32_t threads) {
    atc_bake_request request = atc_bake_request_defaults();
    request.output = scratch_path("song.mmusic");
    request.codec = codec;
    request.jobs = threads;
    const atc_song *song = NULL;
    atc_bake_report report = {0};
    require(atc_song_open(path, NULL, &song) == ATC_OK &&
                atc_bake(song, &request, &report) == ATC_OK,
            "baking");
    atc_song_release(song);
    return report;
}

typedef struct stems {
    float *samples[MOST_FILES];
    int64_t frames[MOST_FILES];
    size_t count;
    _Atomic size_t next;
} stems;

// Into pages that go nowhere.
static void encode(const float *samples, int64_t frames) {
    vorbis_info info;
    vorbis_dsp_state analysis;
    vorbis_block block;
    ogg_stream_state stream;
    vorbis_info_init(&info);
    require(vorbis_encode_init_vbr(&info, 2, RATE, (float)QUALITY / 10) == 0 &&
                vorbis_analysis_init(&analysis, &info) == 0 &&
                vorbis_block_init(&analysis, &block) == 0 && ogg_stream_init(&stream, 1) == 0,
            "starting libvorbisenc");
    for (int64_t done = 0, count = 1; count > 0; done += count) {
        count = atc_min64(BLOCK, frames - done);
        float **planes = vorbis_analysis_buffer(&analysis, BLOCK);
        for (int64_t i = 0; i < 2 * count; i++) {
            planes[i % 2][i / 2] = samples[2 * done + i];
        }
        (void)vorbis_analysis_wrote(&analysis, (int)count);
        for (ogg_packet packet; vorbis_analysis_blockout(&analysis, &block) == 1;) {
            (void)vorbis_analysis(&block, &packet);
            (void)ogg_stream_packetin(&stream, &packet);
            for (ogg_page page; ogg_stream_pageout(&stream, &page) != 0;) {
            }
        }
    }
    (void)ogg_stream_clear(&stream);
    (void)vorbis_block_clear(&block);
    vorbis_dsp_clear(&analysis);
    vorbis_info_clear(&info);
}

static void *encode_stems(void *context) {
    stems *all = context;
    for (size_t i = all->next++; i < all->count; i = all->next++) {
        encode(all->samples[i], all->frames[i]);
    }
    return NULL;
}

static void encode_on_threads(stems *all, int32_t threads) {
    pthread_t started[MOST_THREADS];
    all->next = 0;
    for (int32_t i = 0; i < threads; i++) {
        require(pthread_create(&started[i], NULL, encode_stems, all) == 0, "starting a thread");
    }
    for (int32_t i = 0; i < threads; i++) {
        (void)pthread_join(started[i], NULL);
    }
}

// Reads the stems if there is somewhere to put them, and deletes the bake.
static void clear_bake(const atc_host *host, stems *all) {
    glob_t found = {0};
    require(glob(scratch_path("song.stems/*"), 0, NULL, &found) == 0 &&
                found.gl_pathc <= MOST_FILES,
            "listing the stems");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        atc_audiofile_info info = {0};
        char why[256];
        if (all != NULL) {
            require(atc_audiofile_load(host, found.gl_pathv[i], &info, &all->samples[i], why) ==
                        ATC_OK,
                    "reading a stem");
            all->frames[all->count++] = info.frames;
        }
        (void)unlink(found.gl_pathv[i]);
    }
    globfree(&found);
    (void)rmdir(scratch_path("song.stems"));
    (void)unlink(scratch_path("song.mmusic"));
}

static void print_row(const char *what, cost measured, cost base, const char *of) {
    printf("%-24s %10.1f %10.1f", what, measured.processor, measured.clock);
    if (of != NULL) {
        printf("   %.4f and %.4f times %s", measured.processor / base.processor,
               measured.clock / base.clock, of);
    }
    printf("\n");
}

static void measure(synthesizer synth) {
    stems all = {0};
    atc_host host;
    require(atc_host_resolve(NULL, &host) == ATC_OK, "resolving the host");
    const int32_t threads =
        (int32_t)atc_clamp((double)sysconf(_SC_NPROCESSORS_ONLN), 1, MOST_THREADS);
    const char *song = write_song(synth);
    const atc_bake_report report = bake(song, ATC_CODEC_WAV, threads);
    clear_bake(&host, &all);

    cost encoding = {INFINITY, INFINITY};
    cost full = encoding;
    cost unchanged = encoding;
    for (int32_t round = 0; round < ROUNDS; round++) {
        cost start = now();
        encode_on_threads(&all, threads);
        keep_least(&encoding, start);
        start = now();
        require(bake(song, ATC_CODEC_VORBIS, threads).reused == 0, "a full bake");
        keep_least(&full, start);
        start = now();
        require(bake(song, ATC_CODEC_VORBIS, threads).rendered == 0, "a bake with nothing changed");
        keep_least(&unchanged, start);
        clear_bake(&host, NULL);
    }
    printf(
        "Baking %d %s stems of %.0f s in all, at quality %d, on %d threads (least of %d rounds)\n",
        (int)report.rendered, synth == FM ? "FM" : "ZzFX", report.seconds, QUALITY, (int)threads,
        ROUNDS);
    printf("%-24s %10s %10s\n", "milliseconds of", "processor", "clock");
    print_row("libvorbisenc alone", encoding, encoding, NULL);
    print_row("a full bake", full, encoding, "that");
    print_row("nothing changed", unchanged, full, "a full bake");
    for (size_t i = 0; i < all.count; i++) {
        atc_release(&host, all.samples[i]);
    }
}

int main(void) {
    measure(ZZFX);
    measure(FM);
    return 0;
}
