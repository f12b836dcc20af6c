// The MIDI files of other people that the tests read, and small ones made from bytes.
#ifndef ATC_TESTS_MIDI_CORPUS_H
#define ATC_TESTS_MIDI_CORPUS_H

#include "attacca/midi.h"
#include "support/testing.h"

// Calls `visit` with each file of the test data that is MIDI, and each of Debian's openttd-openmsx.
void for_each_midi_file(void (*visit)(const char *path, const atc_midi_file *file));

typedef struct midi_bytes {
    uint8_t bytes[1024];
    size_t size;
} midi_bytes;

midi_bytes midi_header(int32_t type, int32_t tracks, int32_t division);
void midi_add_chunk(midi_bytes *file, const char *tag, const uint8_t *body, size_t size);

#define MIDI_END 0xFF, 0x2F, 0
#define midi_add_track(file, ...)                                \
    midi_add_chunk(file, "MTrk", (const uint8_t[]){__VA_ARGS__}, \
                   sizeof((const uint8_t[]){__VA_ARGS__}))

#endif
