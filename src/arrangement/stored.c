#include "arrangement/stored.h"

#include "synth/channels.h"

#define WHAT "an arrangement or a score"

static atc_status compile(atc_pack *pack, atc_project **project) {
    atc_pack_bytes bytes = {0};
    atc_stored_project stored;
    ATC_TRY(atc_pack_load(pack, ATC_PACK_PROJECT, WHAT, &bytes));
    atc_status status = atc_record_read(&pack->arena, &atc_stored_project_schema, bytes, &stored);
    if (status == ATC_OK && stored.def.key_cents != NULL &&
        stored.cent_pairs != ATC_MIDI_NUMBERS / 2) {
        status = ATC_INVALID_DATA;
    }
    ATC_TRY(atc_pack_fail(pack, status, "its arrangement"));
    return atc_project_compile(&stored.def, pack->reporter, project);
}

atc_status atc_project_unpack(atc_pack_origin origin, atc_reporter *reporter,
                              atc_project **project) {
    atc_pack pack;
    atc_status status = atc_pack_open(&pack, origin, reporter);
    if (status == ATC_OK) {
        status = compile(&pack, project);
    }
    atc_pack_close(&pack);
    return status;
}

static atc_status load_memory(const void *source, atc_reporter *reporter, atc_project **project) {
    const atc_pack_bytes *memory = source;
    if (memory->data == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    return atc_project_unpack((atc_pack_origin){reporter->host, NULL, *memory}, reporter, project);
}

atc_status atc_project_open_memory(const void *bytes, size_t size, const atc_host *host,
                                   atc_project **project) {
    return atc_project_load(load_memory, &(atc_pack_bytes){bytes, size}, NULL, host, project);
}
