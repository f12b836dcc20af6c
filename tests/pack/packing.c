#include "pack/packing.h"

#include <stdlib.h>

atc_pack_request pack_request(void) {
    atc_music_close(rig_build());
    atc_pack_request request = atc_pack_request_defaults();
    request.host = &rig.host.host;
    request.def = &rig.def;
    request.pack_path = temp_path("score.mpack");
    request.pcm = true;
    return request;
}

pack_range pack_copy(pack_range pack) {
    uint8_t *room = rig_allocate(pack.size + 1, 1);
    return (pack_range){memcpy(room + 1, pack.data, pack.size), pack.size};
}

pack_range pack_bytes(const char *path) {
    pack_range file;
    file.data = (uint8_t *)read_bytes(path, &file.size);
    const pack_range copy = pack_copy(file);
    free(file.data);
    return copy;
}

pack_range pack_made(atc_pack_request request) {
    assert_ok(atc_pack_music(&request, NULL));
    return pack_bytes(request.pack_path);
}

static atc_status open_archived(void *context, const char *path, void **file, uint64_t *bytes) {
    *file = context;
    *bytes = ((const pack_range *)context)->size;
    return strcmp(path, "archive:theme") == 0 ? ATC_OK : ATC_NOT_FOUND;
}

static atc_status read_archived(void *context, void *file, uint64_t offset, void *out,
                                size_t bytes) {
    (void)context;
    const pack_range part = pack_part(*(const pack_range *)file, offset, bytes);
    if (part.data == NULL) {
        abort();
    }
    memcpy(out, part.data, bytes);
    return ATC_OK;
}

static void close_archived(void *context, void *file) {
    (void)context;
    (void)file;
}

static atc_music_options begin_opening(void) {
    rig_unload();
    rig.host.diagnostic_count = 0;
    atc_music_options options = atc_music_options_defaults();
    options.host = &rig.host.host;
    options.preload = rig.preload;
    return options;
}

atc_status pack_open(pack_range pack, pack_way way) {
    atc_music_options options = begin_opening();
    if (way == BY_MEMORY) {
        return atc_music_open_memory(pack.data, pack.size, &options, &rig.music);
    }
    if (way == BY_PATH) {
        return atc_music_open(write_bytes("opened", pack.data, pack.size), &options, &rig.music);
    }
    static pack_range archived;
    archived = pack;
    atc_host host = rig.host.host;
    host.file_context = &archived;
    host.open_file = open_archived;
    host.read_file = read_archived;
    host.close_file = close_archived;
    options.host = &host;
    return atc_music_open("archive:theme", &options, &rig.music);
}

void pack_open_path(const char *path) {
    const atc_music_options options = begin_opening();
    assert_ok(atc_music_open(path, &options, &rig.music));
}
