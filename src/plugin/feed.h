// The audio thread's end of the wire. It gathers sound and events into the plugin's own blocks,
// which do not depend on the caller's, and hands back what came out `lead` frames earlier.
#ifndef ATC_PLUGIN_FEED_H
#define ATC_PLUGIN_FEED_H

#include "plugin/wire.h"

typedef enum atc_plugin_fault {
    ATC_FAULT_NONE = 0,
    ATC_FAULT_CRASHED,
    ATC_FAULT_HUNG,
    ATC_FAULT_NAN,
    ATC_FAULT_LATENCY,
    ATC_FAULT_FLOODED,
    ATC_FAULTS
} atc_plugin_fault;

typedef struct atc_feed {
    // Set before the first frame.
    atc_wire *wire;
    int32_t sample_rate, block_frames, lead;
    int32_t latency; // the plugin's own
    int64_t tail;    // frames of silence after which it is taken to have ended
    atc_wire_cuts cuts;
    bool offline;

    // Shared with the other threads.
    _Atomic int fault;         // the first one; cleared by a restart
    _Atomic uint32_t restarts; // each has zeroed the wire's counters
    _Atomic int64_t late_frames;

    uint32_t restarts_seen, blocks_written, events_written;
    int64_t frame, woken_at;
    int64_t valid_from;   // earlier output is from before a reset or a restart
    int64_t sounds_until; // unless more goes in or comes out
    atc_wire_block block; // being gathered
} atc_feed;

void atc_feed_fail(atc_feed *feed, atc_plugin_fault fault);

// Call first in each turn of the audio thread. True once after each restart.
bool atc_feed_resume(atc_feed *feed);

// The event happens on the next frame that is processed, plus `offset`.
void atc_feed_event(atc_feed *feed, atc_wire_event event, int32_t offset);
void atc_feed_sysex(atc_feed *feed, const uint8_t *bytes, size_t size, int32_t offset);

// In place. Without `has_input`, what the buffers hold is ignored.
void atc_feed_process(atc_feed *feed, const atc_effect_context *context, bool has_input,
                      float *const audio[2], int32_t frames);

void atc_feed_reset(atc_feed *feed);
bool atc_feed_is_sounding(const atc_feed *feed);

#endif
