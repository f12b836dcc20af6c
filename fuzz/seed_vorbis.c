#include "fuzz.h"

#include "vorbis/constructed.h"
#include "vorbis/page.h"
#include "vorbis/setup.h"

static void write_first_page(ogg_bytes file) {
    atc_music *music = NULL;
    assert_ok(atc_music_begin(NULL, NULL, &music));
    const atc_source *source = vorbis_open_source(music, "seed.ogg", file);
    uint8_t *page = vorbis_read_page(source, 0);
    const size_t header_bytes = source->vorbis->header_bytes;
    const uint8_t size[2] = {(uint8_t)header_bytes, (uint8_t)(header_bytes >> 8U)};
    ogg_bytes seed = {0};
    ogg_bytes_append(&seed, size, sizeof size);
    ogg_bytes_append(&seed, source->vorbis->headers, header_bytes);
    ogg_bytes_append(&seed, page, atc_vorbis_pages(source)[0].bytes);
    fuzz_write_seed(seed.data, seed.size);
    free(seed.data);
    free(page);
    free(file.data);
    atc_music_close(music);
}

int main(void) {
    for (size_t i = 0; i < vorbis_design_count; i++) {
        vorbis_design design = vorbis_designs[i];
        design.packet_count = 7;
        write_first_page(vorbis_construct(design, i));
    }
    write_first_page(vorbis_encode_recipe((vorbis_recipe){2000, 1, 8000, .quality = 0}));
    write_first_page(vorbis_encode_recipe((vorbis_recipe){3000, .quality = 5}));
    return 0;
}
