#include "stage.h"

#include "support/testing.h"

int main(void) {
    static const char *const paths[] = {FUZZ_MUSIC_FOLDER "music.mmusic",
                                        ATC_SOURCE_DIR "/tests/stored/music.mmusic"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        size_t size = 0;
        char *text = read_bytes(paths[i], &size);
        fuzz_write_seed(text, size);
        free(text);
    }
    fuzz_write_text("{\"tempo\":120,\"sections\":[{\"id\":\"a\",\"stems\":{\"x\":\"s16.wav\"}}]}");
    return 0;
}
