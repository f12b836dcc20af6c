#include "fuzz.h"

#include "sampler/sf2_builder.h"

int main(void) {
    for (int32_t compressed = 0; compressed < 2; compressed++) {
        const ogg_bytes file = sf2_make_varied(compressed == 1);
        fuzz_write_seed(file.data, file.size);
        free(file.data);
    }
    return 0;
}
