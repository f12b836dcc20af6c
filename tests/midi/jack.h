// A JACK server of the test's own, with no hardware, and a MIDI port on it that is listened to.
#ifndef ATC_TESTS_MIDI_JACK_H
#define ATC_TESTS_MIDI_JACK_H

#include "support/program.h"

#define JACK_RATE 48000
#define JACK_LISTENER "attacca-test-listener"

typedef struct jack_message {
    int64_t frame;
    uint8_t bytes[16];
    size_t size;
} jack_message;

// For cmocka_unit_test_setup_teardown. Programs that start in between find only this server.
int jack_set_up(void **state);
int jack_tear_down(void **state);

// Skips the test if JACK is not installed.
void jack_require(void);

// Waits until `count` messages that start with these bytes have come, and returns all that have,
// which last until the next call.
size_t jack_await(const char *start, size_t count, const jack_message **messages);

#endif
