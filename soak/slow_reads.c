// A live player whose every read takes up to 200 ms: by the clock, and in the music's own time.
#include "soak.h"

#include "base/random.h"
#include "base/system.h"
#include "base/util.h"
#include "support/heap.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum {
    BLOCK = 480,
    BLOCK_NANOSECONDS = 10000000,
    LONGEST_READ_BLOCKS = 20,
    TAKES = 32,
    MOST_LOAD = 256,
};

typedef struct listener {
    int64_t blocks, heard, gaps, heap_calls;
    int64_t latest; // nanoseconds from a block's turn until it was ready
} listener;

static test_host host;
static atc_player *player;
static atc_status (*quick_read)(void *context, void *file, uint64_t offset, void *out,
                                size_t bytes);
static atomic_bool running;

// The layer "pulse" never rests, so once it has begun, a millisecond without sound is a gap.
static void listen(listener *ear) {
    float out[2 * BLOCK];
    const int64_t calls = heap_calls();
    atc_player_render(player, out, BLOCK);
    ear->heap_calls += heap_calls() - calls;
    ear->blocks++;
    for (int32_t i = 0; i < BLOCK; i += 48) {
        const bool sounds = soak_peak(out + 2 * i, 48) > 0;
        ear->gaps += ear->heard > 0 && !sounds;
        ear->heard += sounds;
    }
}

static void start(atc_streaming streaming) {
    soak_seed();
    atc_player_options options = atc_player_options_defaults();
    options.sample_rate = DEVICE_RATE;
    options.streaming = streaming;
    atc_music *music = soak_open(soak_write_score(TAKES), &host.host);
    assert_ok(atc_player_create(music, &options, &player));
    atc_music_close(music);
    host.reads = 0;
}

static void game_frame(void) {
    if (soak_below(100) == 0) {
        soak_steer(player);
    }
    for (atc_event event; atc_player_poll(player, &event);) {
    }
}

static void finish(const listener *ear) {
    atc_stats stats;
    assert_ok(atc_player_get_stats(player, &stats));
    atc_player_destroy(player);
    printf("%" PRId64 " ms of gaps and %" PRIu64 " starved frames in %" PRId64 " s, with %" PRId64
           " reads and %" PRIu64 " transitions, of which %" PRIu64 " had to wait\n",
           ear->gaps, stats.starved_frames, ear->blocks / 100, (int64_t)host.reads,
           stats.transitions, stats.missed_transitions);
    assert_true(host.reads > ear->blocks / 100); // so it was not all played from memory
    assert_true((int64_t)stats.transitions >= ear->blocks / 3000);
    assert_int_equal(ear->gaps, 0);
    assert_int_equal(stats.starved_frames, 0);
    assert_int_equal(ear->heap_calls, 0);
    assert_true(ear->heard >= 10 * (ear->blocks - 100));
    assert_int_equal(host.live_allocations + host.open_files + host.diagnostic_count, 0);
}

// ---- In the music's own time, which repeats exactly and needs no idle machine

static listener simulated;

static atc_status read_while_playing(void *context, void *file, uint64_t offset, void *out,
                                     size_t bytes) {
    for (int32_t i = running ? soak_below(LONGEST_READ_BLOCKS + 1) : 0; i > 0; i--) {
        game_frame();
        listen(&simulated);
    }
    return quick_read(context, file, offset, out, bytes);
}

void soak_slow_disk(void **state) {
    (void)state;
    test_host_init(&host);
    quick_read = host.host.read_file;
    host.host.read_file = read_while_playing;
    running = false;
    start(ATC_STREAMING_PUMPED);
    running = true;
    assert_ok(atc_player_play(player, NULL));
    while (simulated.blocks * BLOCK < atc_min64(soak_frames(), (int64_t)3600 * DEVICE_RATE)) {
        game_frame();
        listen(&simulated);
        (void)atc_player_pump(player, 1);
    }
    finish(&simulated);
}

// ---- By the clock

static atc_status read_late(void *context, void *file, uint64_t offset, void *out, size_t bytes) {
    if (running) {
        const uint64_t chance = atc_hash_combine(soak.seed, (uint64_t)host.reads);
        atc_sleep_microseconds((int32_t)(chance % (LONGEST_READ_BLOCKS * 10000 + 1)));
    }
    return quick_read(context, file, offset, out, bytes);
}

static void *keep_busy(void *unused) {
    while (running) {
    }
    return unused;
}

static void sleep_until(int64_t nanoseconds) {
    const struct timespec wake = {nanoseconds / 1000000000, nanoseconds % 1000000000};
    (void)clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &wake, NULL);
}

static void *be_the_device(void *context) {
    listener *ear = context;
    for (int64_t turn = atc_clock_nanoseconds(); running; turn += BLOCK_NANOSECONDS) {
        sleep_until(turn);
        listen(ear);
        ear->latest = atc_max64(ear->latest, atc_clock_nanoseconds() - turn);
    }
    return NULL;
}

void soak_live(void **state) {
    (void)state;
    test_host_init(&host);
    quick_read = host.host.read_file;
    host.host.read_file = read_late;
    running = false;
    start(ATC_STREAMING_THREAD);
    running = true;
    assert_ok(atc_player_play(player, NULL));

    static listener ear;
    pthread_t threads[1 + MOST_LOAD];
    assert_in_range(soak.load, 0, MOST_LOAD);
    for (size_t i = 0; i <= soak.load; i++) {
        assert_int_equal(
            pthread_create(&threads[i], NULL, i == 0 ? be_the_device : keep_busy, &ear), 0);
    }
    const int64_t end = atc_clock_nanoseconds() + (int64_t)(soak.live_seconds * 1e9);
    for (int64_t turn = atc_clock_nanoseconds(); turn < end; turn += BLOCK_NANOSECONDS) {
        sleep_until(turn);
        game_frame();
    }
    running = false;
    for (size_t i = 0; i <= soak.load; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    // This is the system's scheduler at work, on a thread without a device's priority.
    printf("the latest block was ready %.1f ms after its turn\n", (double)ear.latest / 1e6);
    finish(&ear);
}
