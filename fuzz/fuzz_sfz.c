#include "bank.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_bank("input.sfz", data, size);
    return 0;
}
