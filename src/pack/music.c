#include "pack/music.h"

#include "pack/record.h"
#include "pack/sources.h"

#define DEFINITION "its definition of the music"

static atc_status compile(atc_pack *pack, atc_music *music, const atc_music_options *options,
                          bool *compiled) {
    atc_pack_bytes bytes = {0};
    atc_music_def def;
    atc_pack_sources sources;
    ATC_TRY(atc_pack_load(pack, ATC_PACK_MUSIC, DEFINITION, &bytes));
    ATC_TRY(atc_pack_fail(pack, atc_record_read(&pack->arena, &atc_music_schema, bytes, &def),
                          DEFINITION));
    ATC_TRY(atc_pack_sources_load(pack, music, &sources));
    music->partial = pack->version > ATC_PACK_VERSION;
    const atc_source_opener opener = atc_pack_opener(&sources);
    *compiled = true;
    return atc_music_compile(music, &def, options, &opener);
}

static atc_status load(atc_music *music, atc_pack_bytes memory, const atc_music_options *options) {
    atc_reporter reporter = {.host = &music->host, .file = music->path};
    atc_pack pack;
    bool compiled = false; // the compiler reports its own lack of memory
    atc_status status =
        atc_pack_open(&pack, (atc_pack_origin){&music->host, music->path, memory}, &reporter);
    if (status == ATC_OK) {
        status = compile(&pack, music, options, &compiled);
    }
    if (status == ATC_OUT_OF_MEMORY && !compiled) {
        atc_report_out_of_memory(&reporter);
    }
    music->warning_count += reporter.warnings;
    atc_pack_close(&pack);
    return status;
}

atc_status atc_music_load_pack(atc_music *music, const atc_music_options *options) {
    return load(music, (atc_pack_bytes){0}, options);
}

atc_status atc_music_open_memory(const void *bytes, size_t size, const atc_music_options *options,
                                 atc_music **music) {
    ATC_TRY(atc_music_begin(NULL, options, music));
    return atc_music_finish(bytes == NULL ? ATC_INVALID_ARGUMENT
                                          : load(*music, (atc_pack_bytes){bytes, size}, options),
                            music);
}
