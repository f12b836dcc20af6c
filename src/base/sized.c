#include "base/sized.h"

// No public struct is this large, so a larger size is uninitialised memory.
enum {
    LARGEST_STRUCT = 4096
};

static uint32_t size_of(const void *sized) {
    uint32_t size = 0;
    memcpy(&size, sized, sizeof size);
    return size;
}

static bool plausible(uint32_t size) {
    return size > sizeof size && size <= LARGEST_STRUCT && size % sizeof size == 0;
}

atc_status atc_sized_read(void *ours, size_t our_size, const void *theirs) {
    if (theirs == NULL) {
        return ATC_OK;
    }
    const uint32_t size = size_of(theirs);
    if (!plausible(size)) {
        return ATC_INVALID_ARGUMENT;
    }
    const size_t shared = size < our_size ? size : our_size;
    memcpy((char *)ours + sizeof size, (const char *)theirs + sizeof size, shared - sizeof size);
    return ATC_OK;
}

atc_status atc_sized_read_at(void *ours, size_t our_size, const void *array, size_t index) {
    if (array == NULL || !plausible(size_of(array))) {
        return ATC_INVALID_ARGUMENT;
    }
    const void *element = (const char *)array + index * size_of(array);
    if (size_of(element) != size_of(array)) {
        return ATC_INVALID_ARGUMENT;
    }
    return atc_sized_read(ours, our_size, element);
}
