// The same bits everywhere: plays the stored music by its script on each code path that this
// processor has, and compares a hash with the pinned one. It needs only the public headers and the
// C library, so it runs on every platform. Run it in tests/stored.
#include <attacca/attacca.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define RATE 48000
#define FRAMES 384000
#define MAX_BLOCK 4096
#define FIRST_HASH 0xCBF29CE484222325U

#define REQUIRE(condition) require(condition, #condition, __LINE__)
static void require(bool holds, const char *text, int line) {
    if (!holds) {
        (void)fprintf(stderr, "pinned.c:%d: %s is false\n", line, text);
        exit(1);
    }
}

static size_t read_file(const char *path, char *bytes, size_t capacity) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file != NULL);
    const size_t size = fread(bytes, 1, capacity - 1, file);
    REQUIRE(feof(file) && fclose(file) == 0);
    bytes[size] = '\0';
    return size;
}

// Continues FNV-1a over each sample's 32 bits.
static uint64_t hash_render(uint64_t hash, void (*render)(void *, float *, size_t), void *source,
                            size_t left, size_t block) {
    while (left > 0) {
        static float out[2 * MAX_BLOCK];
        const size_t frames = left < block ? left : block;
        render(source, out, frames);
        for (size_t i = 0; i < 2 * frames; i++) {
            uint32_t bits = 0;
            memcpy(&bits, &out[i], sizeof bits);
            hash = (hash ^ bits) * 0x100000001B3U;
        }
        left -= frames;
    }
    return hash;
}

static void expect_pinned(const char *path, uint64_t hash, atc_cpu cpu) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "neon", "wasm"};
    char pinned[32];
    read_file(path, pinned, sizeof pinned);
    printf("%-18s%-8s%016" PRIx64 "\n", path, names[cpu], hash);
    REQUIRE(hash == strtoull(pinned, NULL, 16));
}

static atc_status obey(atc_player *player, const char *command, const char *name,
                       const char *value) {
    if (strcmp(command, "set") == 0) {
        return atc_player_set(player, name, strtof(value, NULL));
    }
    if (strcmp(command, "stinger") == 0) {
        return atc_player_stinger(player, name, NULL);
    }
    if (strcmp(command, "stop") == 0) {
        return atc_player_stop(player, NULL);
    }
    return strcmp(command, "pause") == 0 ? atc_player_pause(player) : atc_player_resume(player);
}

static void queue_script(atc_player *player) {
    char script[1024];
    read_file("pinned.script", script, sizeof script);
    REQUIRE(atc_player_play(player, NULL) == ATC_OK);
    for (char *line = strtok(script, "\n"); line != NULL; line = strtok(NULL, "\n")) {
        char words[4][32] = {{0}};
        REQUIRE(sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]) >= 2);
        REQUIRE(atc_player_at(player, strtoll(words[0], NULL, 10)) == ATC_OK);
        REQUIRE(obey(player, words[1], words[2], words[3]) == ATC_OK);
    }
}

static atc_player *open_player(const char *path, atc_cpu cpu, atc_streaming streaming) {
    atc_music *music = NULL;
    REQUIRE(atc_music_open(path, NULL, &music) == ATC_OK);
    atc_player_options options = atc_player_options_defaults();
    options.sample_rate = RATE;
    options.cpu = cpu;
    options.streaming = streaming;
    atc_player *player = NULL;
    REQUIRE(atc_player_create(music, &options, &player) == ATC_OK);
    atc_music_close(music);
    return player;
}

static void render_player(void *player, float *out, size_t frames) {
    atc_player_render(player, out, frames);
}

static void play_pack(atc_cpu cpu, size_t block) {
    atc_player *player = open_player("music.mpack", cpu, ATC_STREAMING_OFFLINE);
    queue_script(player);
    expect_pinned("pinned.hash", hash_render(FIRST_HASH, render_player, player, FRAMES, block),
                  cpu);
    atc_player_destroy(player);
}

#ifdef ATTACCA_ARRANGEMENT_H // which the two-file build leaves out
static void render_arrangement(void *arrangement, float *out, size_t frames) {
    atc_arrangement_render(arrangement, out, frames);
}

static void play_arrangement(atc_cpu cpu, size_t block) {
    static char pack[1 << 16];
    atc_project *project = NULL;
    const size_t size = read_file("arrangement.mpack", pack, sizeof pack);
    REQUIRE(atc_project_open_memory(pack, size, NULL, &project) == ATC_OK);
    atc_arrangement_options options = atc_arrangement_options_defaults();
    options.sample_rate = RATE;
    options.cpu = cpu;
    atc_arrangement *arrangement = NULL;
    REQUIRE(atc_arrangement_create(project, &options, &arrangement) == ATC_OK);
    atc_project_close(project);

    REQUIRE(atc_arrangement_play(arrangement) == ATC_OK);
    uint64_t hash = hash_render(FIRST_HASH, render_arrangement, arrangement, 2 * RATE, block);
    atc_change change = atc_change_defaults();
    change.fade_seconds = 0.5;
    REQUIRE(atc_arrangement_set_tempo(arrangement, 150) == ATC_OK);
    REQUIRE(atc_arrangement_set_swing(arrangement, 0.5, 0.6) == ATC_OK);
    REQUIRE(atc_arrangement_switch_section(arrangement, "chase", &change) == ATC_OK);
    hash = hash_render(hash, render_arrangement, arrangement, FRAMES - 2 * RATE, block);
    expect_pinned("arrangement.hash", hash, cpu);
    atc_arrangement_destroy(arrangement);
}
#endif

// Only the streaming thread reads audio, so any sound shows that it runs.
static void stream_on_a_thread(const char *path) {
    atc_player *player = open_player(path, ATC_CPU_BEST, ATC_STREAMING_THREAD);
    REQUIRE(atc_player_play(player, NULL) == ATC_OK);
    float frame[2] = {0};
    while (frame[0] == 0) {
        atc_player_render(player, frame, 1);
    }
    atc_player_destroy(player);
}

// The state was saved on x86-64 Linux, 100,000 frames into the script.
static void restore_saved_state(void) {
    char state[4096];
    const size_t size = read_file("music.state", state, sizeof state);
    atc_player *player = open_player("music.mpack", ATC_CPU_BEST, ATC_STREAMING_OFFLINE);
    REQUIRE(atc_player_restore(player, state, size) == ATC_OK);
    float out[2];
    atc_player_render(player, out, 1);
    atc_position position;
    REQUIRE(atc_player_get_position(player, &position) == ATC_OK);
    REQUIRE(strcmp(position.name, "storm") == 0 && position.bar == 1 && position.beat == 3);
    atc_player_destroy(player);
}

// `argv[1]` is a folder that holds a copy of the pack under a name outside ASCII.
int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    static const size_t blocks[] = {0, 441, 1024, MAX_BLOCK, 127, 128};
    int32_t paths = 0;
    for (atc_cpu cpu = ATC_CPU_SCALAR; cpu <= ATC_CPU_WASM; cpu++) {
        if (atc_cpu_supported(cpu)) {
            play_pack(cpu, blocks[cpu]);
#ifdef ATTACCA_ARRANGEMENT_H
            play_arrangement(cpu, blocks[cpu]);
#endif
            paths++;
        }
    }
    REQUIRE(paths >= 2);
    restore_saved_state();
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s", argv[1], u8"th\u00e8me \u97f3\u697d.mpack");
    stream_on_a_thread(path);
    return 0;
}
