// Songs, stand-in plugins and a live engine, for the tests of the engine and the bake.
#ifndef ATC_TESTS_STAGE_H
#define ATC_TESTS_STAGE_H

#include "engine/engine.h"
#include "support/audio.h"

// At SONG_HEAD's tempo. A beat is 960 ticks.
enum {
    RATE = 8000,
    BEAT = 1920,
    BAR = 4 * BEAT,
};

#define SONG_HEAD "'uid':'sng_000000000001','tempo':250,'render':{'sampleRate':8000},"

// A sine at full level from the first frame, which is released in 50 ms.
#define ORGAN_OPERATOR(level) \
    "{'ratio':1,'level':" level ",'detune':0,'adsr':{'a':0,'d':0,'s':1,'r':0.05}}"
#define ORGAN                                                                                  \
    "'instrument':{'builtin':'fm','voice':{'algorithm':7,'feedback':0,'ops':[" ORGAN_OPERATOR( \
        "1") "," ORGAN_OPERATOR("0") "," ORGAN_OPERATOR("0") "," ORGAN_OPERATOR("0") "]}}"

// A plugin whose state is its latency in frames. As an instrument, the left side has an impulse of
// 1 at each note-on, and the right counts the keys that are down. As an effect it only delays. The
// class "crash" fails after a beat, and the class "absent" is not installed.
#define PROBE(class, latency) \
    "'plugin':{'format':'clap','classId':'" class "','name':'The " class "'},'state':'" latency "'"

typedef struct probe_log {
    const char *version; // null while no plugin is installed
    _Atomic int32_t started, alive;
    bool offline;
    // What the instruments were told, if `listening`. Offsets count from an instrument's start.
    bool listening;
    atc_message messages[64];
    int32_t message_count;
    atc_effect_context context;
} probe_log;

extern probe_log probes;
extern const atc_plugin_provider probe_provider;
extern test_host stage_host;

// A cmocka setup: resets the host and the probes.
int reset_stage(void **state);
#define STAGE_TEST(name) cmocka_unit_test_setup(name, reset_stage)

// Writes a song, in which ' stands for ", and returns its path.
const char *write_song(const char *name, const char *format, ...) ATC_PRINTF(2, 3);
const atc_song *open_song(const char *path);

// Two layers, and every way to get from one section to another. `inserts` are the lead's, and
// `pitch` is that of one of its notes in "combat".
const char *write_suite(const char *name, const char *inserts, int pitch, double fade_beats);

typedef struct stage {
    atc_engine *engine;
    atc_player *player;
} stage;

stage live_open(const char *path);
void live_edit(stage live, const char *path);
void live_close(stage live);

// For free().
float *live_render(stage live, int64_t frames);
void live_skip(stage live, int64_t frames);
double live_peak(stage live, int64_t frames);

// The largest difference between two stereo signals.
double farthest_apart(const float *a, const float *b, int64_t frames);

#endif
