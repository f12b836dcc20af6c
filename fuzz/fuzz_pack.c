// Opens an input as a pack, from memory and as a file, and plays whatever opens.
#include "stage.h"

#include "../tests/pack/reseal.h"
#include "plan/music.h"

#include "attacca/player.h"

#include <math.h>

enum {
    BLOCK = 700,
    BLOCKS = 12
};

// Stored floats may be as large as they like, so their sum need not be finite.
static bool is_bounded(const atc_music *music) {
    for (int32_t i = 0; i < music->source_count; i++) {
        if (music->sources[i]->kind != ATC_SOURCE_VORBIS) {
            return false;
        }
    }
    return true;
}

static void play(atc_music *music, atc_streaming streaming) {
    atc_player_options options = atc_player_options_defaults();
    options.streaming = streaming;
    options.max_voices = 8;
    atc_player *player = NULL;
    if (atc_player_create(music, &options, &player) != ATC_OK) {
        return;
    }
    const bool bounded = is_bounded(music);
    FUZZ_CHECK(atc_player_play(player, NULL) == ATC_OK);
    for (int32_t step = 0; step < BLOCKS; step++) {
        float out[2 * BLOCK];
        atc_event event;
        atc_player_render(player, out, BLOCK);
        (void)atc_player_pump(player, 16);
        while (atc_player_poll(player, &event)) {
        }
        for (int32_t i = 0; bounded && i < 2 * BLOCK; i++) {
            FUZZ_CHECK(isfinite(out[i]));
        }
        fuzz_command(player, step);
    }
    atc_player_destroy(player);
}

static void open_and_play(pack_range pack, bool from_memory) {
    atc_music_options options = atc_music_options_defaults();
    options.host = fuzz_host(pack.data, pack.size);
    options.preload = pack.size % 8 == 0;
    atc_music *music = NULL;
    const atc_status status = from_memory
                                  ? atc_music_open_memory(pack.data, pack.size, &options, &music)
                                  : atc_music_open("input", &options, &music);
    FUZZ_CHECK((status == ATC_OK) == (music != NULL) && (status == ATC_OK) == (fuzz_errors() == 0));
    if (music != NULL) {
        play(music, pack.size % 2 == 0 ? ATC_STREAMING_PUMPED : ATC_STREAMING_OFFLINE);
    }
    atc_music_close(music);
}

// Most inputs get right checksums, so that their damage reaches what lies behind those.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const pack_range pack = {fuzz_copy(data, size), size};
    const uint32_t choice = atc_crc32(0, data, size);
    if (choice % 16 != 0) {
        pack_reseal(pack);
    }
    open_and_play(pack, choice / 16 % 2 == 0);
    free(pack.data);
    return 0;
}
