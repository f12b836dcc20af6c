// The input is a MIDI file. One that opens is written and read again, then sought in and played.
// The reader's limits are the ATC_MIDI_MAX constants; scripts/fuzz sets those of time and memory.
#include "fuzz.h"

#include "attacca/sequence.h"

enum {
    RATE = 8000,
    MOST_BLOCKS = 100,
};

static void check_round_trip(const atc_midi_file *file, const atc_midi_info *info,
                             const atc_host *host) {
    atc_midi_event *events = calloc((size_t)info->event_count + 1, sizeof *events);
    FUZZ_CHECK(events != NULL);
    for (int32_t i = 0; i < info->event_count; i++) {
        FUZZ_CHECK(atc_midi_file_get_event(file, i, &events[i]) == ATC_OK);
        FUZZ_CHECK(i == 0 || events[i].tick >= events[i - 1].tick);
        FUZZ_CHECK(events[i].duration >= 0 && events[i].tick + events[i].duration <= info->length);
        FUZZ_CHECK(events[i].track < info->track_count);
    }
    atc_midi_def def = atc_midi_def_defaults();
    def.host = host;
    def.ppq = info->ppq;
    def.length = info->length;
    def.events = events;
    def.event_count = info->event_count;
    def.tempo_map = atc_midi_file_tempo_map(file);
    def.meter_map = atc_midi_file_meter_map(file);
    size_t size = 0;
    if (atc_midi_write(&def, NULL, 0, &size) == ATC_BUFFER_TOO_SMALL) {
        void *bytes = malloc(size);
        FUZZ_CHECK(atc_midi_write(&def, bytes, size, &size) == ATC_OK);
        atc_midi_file *copy = NULL;
        atc_midi_info copied;
        const atc_status status = atc_midi_file_open_memory(bytes, size, host, &copy);
        FUZZ_CHECK(status == ATC_OK || status == ATC_LIMIT_EXCEEDED);
        FUZZ_CHECK(atc_midi_file_get_info(copy, &copied) != ATC_OK ||
                   copied.event_count == info->event_count);
        atc_midi_file_close(copy);
        free(bytes);
    }
    free(events);
}

// Returns how many more notes are held than before.
static int64_t advance(atc_transport *transport, size_t frames) {
    atc_transport_block block;
    atc_transport_advance(transport, frames, &block);
    int64_t held = 0;
    for (size_t i = 0; i < block.message_count; i++) {
        const atc_message *message = &block.messages[i];
        FUZZ_CHECK(message->offset <= block.frames);
        FUZZ_CHECK(i == 0 || message->offset >= message[-1].offset);
        held += (message->type == ATC_MESSAGE_NOTE_ON) - (message->type == ATC_MESSAGE_NOTE_OFF);
    }
    return held;
}

static void check_playing(const atc_midi_file *file, const atc_midi_info *info) {
    atc_timeline *timeline = NULL;
    atc_transport *transport = NULL;
    atc_transport_options options = atc_transport_options_defaults();
    options.sample_rate = RATE;
    options.max_notes = 16;
    FUZZ_CHECK(atc_timeline_from_midi(file, NULL, &timeline) == ATC_OK);
    FUZZ_CHECK(atc_transport_create(timeline, &options, &transport) == ATC_OK);
    int64_t held = 0;
    for (int64_t thirds = 2; thirds >= 0; thirds -= 2) {
        FUZZ_CHECK(atc_transport_seek(transport, info->length * thirds / 3) == ATC_OK);
        FUZZ_CHECK(atc_transport_play(transport, 0) == ATC_OK);
        atc_transport_position now = {.state = ATC_TRANSPORT_PLAYING};
        for (int32_t i = 0; i < MOST_BLOCKS && now.state == ATC_TRANSPORT_PLAYING; i++) {
            held += advance(transport, (size_t)(info->seconds * RATE) / 4 + 1);
            FUZZ_CHECK(atc_transport_get_position(transport, &now) == ATC_OK);
            FUZZ_CHECK(held == now.held_notes);
        }
    }
    FUZZ_CHECK(atc_transport_stop(transport) == ATC_OK);
    FUZZ_CHECK(held + advance(transport, 0) == 0);
    atc_transport_destroy(transport);
    atc_timeline_close(timeline);
}

// Its last bytes, as a port might deliver them.
static void check_messages(const uint8_t *data, size_t size) {
    for (size_t length = 0; length <= size && length <= 8; length++) {
        atc_message message;
        uint8_t bytes[3];
        if (atc_midi_decode(data + size - length, length, &message)) {
            FUZZ_CHECK(message.channel < ATC_MIDI_CHANNELS);
            FUZZ_CHECK(atc_midi_encode(&message, bytes) <= length);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    atc_host quiet = atc_host_defaults();
    quiet.report = NULL;
    atc_midi_file *file = NULL;
    atc_midi_info info;
    check_messages(data, size);
    if (atc_midi_file_open_memory(data, size, &quiet, &file) == ATC_OK) {
        FUZZ_CHECK(atc_midi_file_get_info(file, &info) == ATC_OK);
        FUZZ_CHECK(info.seconds <= ATC_MIDI_MAX_SECONDS && info.ppq >= ATC_PPQ);
        check_round_trip(file, &info, &quiet);
        check_playing(file, &info);
    }
    atc_midi_file_close(file);
    return 0;
}
