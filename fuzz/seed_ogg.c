#include "fuzz.h"

#include "vorbis/constructed.h"

static void write_file(ogg_bytes file) {
    fuzz_write_seed(file.data, file.size);
    free(file.data);
}

int main(void) {
    for (size_t i = 0; i < vorbis_design_count; i++) {
        vorbis_design design = vorbis_designs[i];
        design.packet_count = design.long_power > 10 ? 5 : 18;
        write_file(vorbis_construct(design, i));

        ogg_bytes chain = vorbis_construct(design, i);
        const ogg_bytes second = vorbis_construct(design, i + i % 2);
        ogg_bytes_append(&chain, second.data, second.size);
        free(second.data);
        write_file(chain);
    }
    write_file(vorbis_encode_recipe((vorbis_recipe){3000, 1, 8000, .page_packets = 3}));
    write_file(
        vorbis_encode_recipe((vorbis_recipe){5000, .granule_shift = -100, .page_packets = 4}));

    ogg_bytes tagged = {0};
    const ogg_bytes plain = vorbis_construct(vorbis_designs[3], 0);
    ogg_bytes_append(&tagged, "ID3\4\0\0\0\0\0\2ab", 12);
    ogg_bytes_append(&tagged, plain.data, plain.size);
    free(plain.data);
    write_file(tagged);
    return 0;
}
