#include "bank.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_bank("input.sf2", data, size);
    return 0;
}
