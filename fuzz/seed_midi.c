#include "fuzz.h"

#include "midi/corpus.h"

static midi_bytes make_file(int32_t type, int32_t division) {
    midi_bytes file = midi_header(type, type == 0 ? 1 : 2, division);
    if (type != 0) {
        midi_add_track(&file, 0, 0xFF, 3, 3, 'A', 0xC3, 0xA9, 0, 0xFF, 0x51, 3, 7, 0xA1, 0x20, 0,
                       0xFF, 0x58, 4, 3, 2, 24, 8, 96, 0xFF, 0x58, 4, 7, 3, 12, 8, 9, 0xFF, 0x51, 3,
                       3, 0, 0, 0, 0xFF, 6, 1, 0xE9, 0, MIDI_END);
        midi_add_chunk(&file, "XFIH", (const uint8_t *)"?", 1);
    }
    midi_add_track(&file, 0, 0xF0, 5, 0x7E, 0x7F, 9, 1, 0xF7, 0, 0xF0, 4, 0x41, 0x10, 0x42, 0x12, 1,
                   0xF7, 6, 0x40, 0x11, 0x15, 2, 0x18, 0xF7, 0, 0xB0, 0, 1, 0, 101, 0, 0, 100, 0, 0,
                   6, 12, 0, 96, 0, 0, 99, 1, 0, 98, 8, 0, 38, 3, 0, 64, 127, 0, 0xC0, 5, 0, 0x90,
                   60, 100, 48, 60, 90, 0, 0xE0, 0, 80, 0, 0xD0, 9, 0, 0xA0, 60, 9, 0x81, 0, 0x80,
                   60, 64, 0, 0x99, 36, 100, 9, 0xB0, 123, 0, 0, 121, 0, 0x82, 0, MIDI_END);
    return file;
}

int main(void) {
    const int32_t divisions[] = {1, 96, 32767, (256 - 29) * 256 + 80};
    for (int32_t i = 0; i < 12; i++) {
        const midi_bytes file = make_file(i % 3, divisions[i / 3]);
        fuzz_write_seed(file.bytes, file.size);
    }
    const midi_bytes inner = make_file(0, 480);
    midi_bytes wrapped = {.bytes = "RIFF\0\0\0\0RMIDdata", .size = 20};
    wrapped.bytes[16] = (uint8_t)inner.size;
    memcpy(wrapped.bytes + wrapped.size, inner.bytes, inner.size);
    fuzz_write_seed(wrapped.bytes, wrapped.size + inner.size);
    return 0;
}
