// A MIDI file does not say how its text is encoded.
#include "midi/file.h"

// The length of the UTF-8 character at `bytes`, or 0 if there is none.
static size_t character_length(const uint8_t *bytes, size_t size) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80) {
        return 1;
    }
    const size_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > size) {
        return 0;
    }
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0U) != 0x80U) {
            return 0;
        }
        code = code << 6U | (bytes[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code < 0xE000;
    return code < least[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

static bool is_utf8(const uint8_t *bytes, size_t size) {
    size_t length = 1;
    for (size_t at = 0; at < size && length != 0; at += length) {
        length = character_length(bytes + at, size - at);
    }
    return length != 0;
}

char *atc_midi_copy_text(atc_arena *arena, const uint8_t *bytes, size_t size) {
    const uint8_t *zero = memchr(bytes, 0, size);
    size = zero == NULL ? size : (size_t)(zero - bytes);
    const bool latin1 = !is_utf8(bytes, size);
    uint8_t *text = atc_arena_allocate(arena, (latin1 ? 2 * size : size) + 1, 1);
    if (text == NULL) {
        return NULL;
    }
    uint8_t *out = text;
    for (size_t i = 0; i < size; i++) {
        if (latin1 && bytes[i] >= 0x80) {
            *out++ = (uint8_t)(0xC0 + bytes[i] / 64);
            *out++ = (uint8_t)(0x80 + bytes[i] % 64);
        } else {
            *out++ = bytes[i];
        }
    }
    return (char *)text;
}
