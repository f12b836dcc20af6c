#include "midi/jack.h"

#include "base/thread.h"
#include "base/util.h"
#include "support/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static program_run server, listener;
static jack_message heard[1024];

static bool is_listening(void) {
    const program_run ports = program_wait(program_start(WORDS("jack_lsp"), NULL));
    return strstr(ports.out, JACK_LISTENER) != NULL;
}

int jack_set_up(void **state) {
    (void)state;
    server.pid = listener.pid = 0;
    if (program_wait(program_start(WORDS("jackd", "--version"), NULL)).status == 127) {
        return 0;
    }
    char name[64];
    char leaks[700];
    char races[700];
    (void)snprintf(name, sizeof name, "attacca-test-%ld", (long)getpid());
    // A sanitizer cannot see the atomics of these libraries.
    (void)snprintf(races, sizeof races, "suppressions=%s",
                   write_text("jack-races", "race:libjack\nrace:librtmidi\n"));
    (void)snprintf(leaks, sizeof leaks, "suppressions=%s",
                   write_text("jack-leaks", "leak:libjack\nleak:libasound\nleak:librtmidi\n"));
    const char *const *settings =
        WORDS("JACK_DEFAULT_SERVER", name, "JACK_NO_START_SERVER", "1", "JACK_NO_AUDIO_RESERVATION",
              "1", "TSAN_OPTIONS", races, "LSAN_OPTIONS", leaks);
    for (; *settings != NULL; settings += 2) {
        assert_int_equal(setenv(settings[0], settings[1], 1), 0);
    }
    // Synchronous, so that a busy machine delays messages but drops none.
    server = program_start(WORDS("jackd", "--name", name, "--no-realtime", "--sync", "--timeout",
                                 "2000", "-d", "dummy", "-r", "48000", "-p", "256"),
                           NULL);
    for (int tries = 0; tries < 300 && program_wait(program_start(WORDS("jack_lsp"), NULL)).status;
         tries++) {
        atc_sleep_microseconds(50000);
    }
    listener = program_start(WORDS("jack_midi_dump", "-a", JACK_LISTENER), NULL);
    for (int tries = 0; tries < 300 && !is_listening(); tries++) {
        atc_sleep_microseconds(50000);
    }
    return 0;
}

int jack_tear_down(void **state) {
    (void)state;
    const program_run runs[] = {listener, server};
    for (size_t i = 0; i < ATC_COUNT(runs); i++) {
        if (runs[i].pid > 0 && kill(runs[i].pid, SIGINT) == 0) {
            (void)program_wait(runs[i]);
        }
    }
    return 0;
}

void jack_require(void) {
    if (server.pid == 0) {
        skip();
    }
    assert_true(is_listening());
}

// Each line is a frame, a colon, bytes in hexadecimal, and perhaps words.
static size_t read_heard(void) {
    char *text = read_bytes(listener.out_path, NULL);
    size_t count = 0;
    for (char *at = text; strchr(at, '\n') != NULL && count < ATC_COUNT(heard);
         at = strchr(at, '\n') + 1) {
        jack_message message = {.frame = strtoll(at, &at, 10)};
        at += *at == ':';
        while (at[0] == ' ' && strspn(at + 1, "0123456789abcdef") == 2 &&
               (at[3] == ' ' || at[3] == '\n') && message.size < sizeof message.bytes) {
            message.bytes[message.size++] = (uint8_t)strtol(at, &at, 16);
        }
        heard[count] = message;
        count += message.size > 0;
    }
    free(text);
    return count;
}

size_t jack_await(const char *start, size_t count, const jack_message **messages) {
    *messages = heard;
    for (int waited = 0; waited < PATIENCE_MILLISECONDS; waited += 10) {
        const size_t total = read_heard();
        size_t found = 0;
        for (size_t i = 0; i < total; i++) {
            found += memcmp(heard[i].bytes, start, strlen(start)) == 0;
        }
        if (found >= count) {
            return total;
        }
        atc_sleep_microseconds(10000);
    }
    fail_msg("the port did not get %zu such messages", count);
    return 0;
}
