#include "fuzz.h"

#include "pack/packing.h"

static void write_pack(pack_range pack) {
    fuzz_write_seed(pack.data, pack.size);
}

int main(void) {
    (void)rig_reset(NULL);
    write_pack(pack_bytes(FORMAT1("music.mpack")));
    for (rig_storage storage = RIG_WAV; storage <= RIG_OGG; storage++) {
        (void)rig_reset(NULL);
        rig.storage = storage;
        const int64_t frames = storage == RIG_OGG ? 70000 : 40;
        rig_stem(rig_loop("a", 1, .bare = true), "main", frames);
        rig_fill_sine(rig_find("a"), 440, 0.5);
        rig_stem(rig_loop("b", .frames = 30, .bare = true), "main", 50)->audio.channels = 1;
        rig_rule("a", "b", 1, ATC_QUANTUM_BEAT)->entry = ATC_ENTRY_SYNC;
        write_pack(pack_made(pack_request()));
    }
    return rig_reset(NULL);
}
