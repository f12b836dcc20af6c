// Our Vorbis decoder beside libvorbisfile: bench_vorbis [FILE.ogg...]
//
// Both read the same files from the page cache and check their checksums. Times are the least
// thread CPU time of several rounds, which take turns. Each stream plays long enough that the
// branch predictor cannot learn it.
#include "base/cpu.h"
#include "base/random.h"
#include "vorbis/ogg_source.h"
#include "vorbis/stream.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#define SONGS "/usr/share/games/fretsonfire/data/songs/sectoid/*/*.ogg"

enum {
    STREAMS = 16,
    ROUNDS = 7,
    TICKS = 500, // of 10 ms
    SEEKS = 400,
};

typedef struct lane {
    const atc_source *source;
    OggVorbis_File peer;
    void *reader, *memory, *data;
    atc_vorbis_stream *stream;
    int32_t page; // the one in `data`
    int64_t frame;
} lane;

static lane lanes[STREAMS];
static void *scratch;
static volatile float sink;

static void require(bool condition, const char *what) {
    if (!condition) {
        (void)fprintf(stderr, "bench_vorbis: cannot %s\n", what);
        exit(1);
    }
}

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

// What is timed: libvorbisfile, or one of our code paths.
typedef struct decoder {
    void (*seek)(lane *at, int64_t frame);
    int32_t (*read)(lane *from, int32_t frames);
    atc_cpu cpu;
    double streams, seek_time;
} decoder;

static void peer_seek(lane *at, int64_t frame) {
    require(ov_pcm_seek(&at->peer, frame) == 0, "seek");
}

static int32_t peer_read(lane *from, int32_t frames) {
    float **channels = NULL;
    const long count = ov_read_float(&from->peer, &channels, frames, NULL);
    require(count > 0, "decode");
    sink = channels[0][0];
    return (int32_t)count;
}

static void our_seek(lane *at, int64_t frame) {
    at->frame = frame;
    at->page = -1;
}

static int32_t our_read(lane *from, int32_t frames) {
    const atc_source *source = from->source;
    if (from->page < 0 || from->frame >= atc_source_page_start(source, from->page + 1)) {
        from->page = atc_source_page_of(source, from->frame);
        require(source->ops->read_page(source, from->reader, from->page, false, from->data) ==
                    ATC_OK,
                "read a page");
    }
    const atc_vorbis_block block =
        atc_vorbis_stream_read(from->stream, scratch, from->page, from->data, from->frame);
    sink = block.samples[0];
    from->frame += atc_min32(block.frames, frames);
    return atc_min32(block.frames, frames);
}

static int32_t tick_frames(const lane *of) {
    return of->source->file_rate / 100;
}

static void play_tick(const decoder *with, lane *playing) {
    for (int32_t left = tick_frames(playing); left > 0;) {
        left -= with->read(playing, left);
    }
}

static int64_t random_frame(const lane *in, int32_t ticks_after, uint64_t *random) {
    const int64_t room = in->source->frames - (int64_t)ticks_after * tick_frames(in);
    require(room > 0, "use a file shorter than five seconds");
    return (int64_t)(atc_random_next(random) % (uint64_t)room);
}

static double time_streams(const decoder *with) {
    uint64_t random = 1;
    for (lane *each = lanes; each < lanes + STREAMS; each++) {
        each->stream = atc_vorbis_stream_init(each->memory, each->source, with->cpu);
        with->seek(each, random_frame(each, TICKS, &random));
    }
    const double start = microseconds();
    for (int32_t i = 0; i < TICKS * STREAMS; i++) {
        play_tick(with, &lanes[i % STREAMS]);
    }
    return (microseconds() - start) / TICKS;
}

static double time_seeks(const decoder *with) {
    uint64_t random = 2;
    const double start = microseconds();
    for (int32_t i = 0; i < SEEKS; i++) {
        lane *each = &lanes[i % STREAMS];
        with->seek(each, random_frame(each, 1, &random));
        play_tick(with, each);
    }
    return (microseconds() - start) / SEEKS;
}

static void open_lanes(atc_music *music, char **paths, size_t path_count) {
    atc_reporter reporter = {.host = &music->host};
    size_t scratch_bytes = 0;
    for (size_t i = 0; i < STREAMS; i++) {
        lane *each = &lanes[i];
        const char *path = paths[i % path_count];
        char why[256];
        require(atc_ogg_source_open(music, &reporter, path, 0, &each->source, why) == ATC_OK &&
                    each->source->ops->open_reader(each->source, &each->reader) == ATC_OK &&
                    ov_fopen(path, &each->peer) == 0,
                "open a file");
        each->memory = atc_arena_allocate(&music->arena, atc_vorbis_stream_bytes(each->source), 1);
        each->data = atc_arena_allocate(&music->arena, ATC_PAGE_BYTES, 1);
        require(each->memory != NULL && each->data != NULL, "allocate");
        const size_t needed = atc_vorbis_scratch_bytes(each->source);
        scratch_bytes = needed > scratch_bytes ? needed : scratch_bytes;
    }
    scratch = atc_arena_allocate(&music->arena, scratch_bytes, 1);
    require(scratch != NULL, "allocate");
}

static void compare(void) {
    decoder decoders[1 + ATC_CPU_NEON] = {{peer_seek, peer_read, ATC_CPU_SCALAR, 1e9, 1e9}};
    size_t count = 1;
    for (atc_cpu cpu = ATC_CPU_SCALAR; cpu <= ATC_CPU_NEON; cpu++) {
        if (atc_cpu_supported(cpu)) {
            decoders[count++] = (decoder){our_seek, our_read, cpu, 1e9, 1e9};
        }
    }
    for (size_t i = 0; i < ROUNDS * count; i++) {
        decoder *each = &decoders[i % count];
        each->streams = atc_clamp(time_streams(each), 0, each->streams);
        each->seek_time = atc_clamp(time_seeks(each), 0, each->seek_time);
    }
    printf("%-14s %28s %28s\n", "decoder", "16 streams, us per 10 ms", "seek and first 10 ms, us");
    for (size_t i = 0; i < count; i++) {
        const decoder *each = &decoders[i];
        printf("%-14s %20.1f %6.1fx %20.1f %6.1fx\n",
               i == 0 ? "libvorbisfile" : atc_cpu_name(each->cpu), each->streams,
               decoders[0].streams / each->streams, each->seek_time,
               decoders[0].seek_time / each->seek_time);
    }
}

int main(int argc, char **argv) {
    glob_t songs = {0};
    require(argc > 1 || glob(SONGS, 0, NULL, &songs) == 0,
            "find music: name Ogg files, or install fretsonfire-songs-sectoid");
    atc_music *music = NULL;
    require(atc_music_begin(NULL, NULL, &music) == ATC_OK, "start");
    open_lanes(music, argc > 1 ? argv + 1 : songs.gl_pathv,
               argc > 1 ? (size_t)argc - 1 : songs.gl_pathc);
    compare();
    printf("ours: %zu KiB a stream, %llu KiB of shared tables, %llu KiB of indexes\n",
           atc_vorbis_stream_bytes(lanes[0].source) / 1024,
           (unsigned long long)music->table_bytes / 1024,
           (unsigned long long)music->index_bytes / 1024);
    for (lane *each = lanes; each < lanes + STREAMS; each++) {
        each->source->ops->close_reader(each->source, each->reader);
        ov_clear(&each->peer);
    }
    atc_music_close(music);
    globfree(&songs);
    return 0;
}
