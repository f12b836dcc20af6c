// The two ways to load music in the library that reads manifests and loose audio files.
#include "audiofile/opener.h"
#include "formats/manifest.h"
#include "formats/signature.h"
#include "pack/music.h"

static atc_status load_manifest(atc_music *music, const atc_music_options *options) {
    atc_arena arena = {.host = &music->host};
    atc_reporter reporter = {.host = &music->host, .file = music->path};
    atc_manifest manifest;
    atc_status status = atc_manifest_read(&arena, &reporter, music->path, &manifest);
    if (status == ATC_OK) {
        music->warning_count = reporter.warnings;
        music->partial = manifest.partial;
        status = atc_music_compile_files(music, &manifest.def, options);
    } else if (status == ATC_OUT_OF_MEMORY) {
        atc_report_out_of_memory(&reporter);
    }
    atc_arena_free(&arena);
    return status;
}

static atc_status load(atc_music *music, const atc_music_options *options) {
    bool is_pack = false;
    ATC_TRY(atc_is_pack(&music->host, music->path, &is_pack));
    return is_pack ? atc_music_load_pack(music, options) : load_manifest(music, options);
}

atc_status atc_music_open(const char *path, const atc_music_options *options, atc_music **music) {
    ATC_TRY(atc_music_begin(path, options, music));
    return atc_music_finish(path == NULL ? ATC_INVALID_ARGUMENT : load(*music, options), music);
}

atc_status atc_music_create(const atc_music_def *def, const atc_music_options *options,
                            atc_music **music) {
    ATC_TRY(atc_music_begin(NULL, options, music));
    return atc_music_finish(atc_music_compile_files(*music, def, options), music);
}
