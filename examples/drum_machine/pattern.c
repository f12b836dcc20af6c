#include "pattern.h"

#define DRUM_CHANNEL 9

static atc_status make_timeline(const pattern *self, atc_timeline **timeline) {
    atc_timeline_event events[DRUM_COUNT * STEPS];
    atc_timeline_def def = atc_timeline_def_defaults();
    def.events = events;
    for (int row = 0; row < DRUM_COUNT; row++) {
        for (int step = 0; step < STEPS; step++) {
            const char hit = self->rows[row][step];
            if (hit != '.') {
                events[def.event_count++] =
                    atc_timeline_note(step * STEP_TICKS, STEP_TICKS / 2, DRUM_CHANNEL,
                                      drums[row].key, hit == 'X' ? 127 : 96);
            }
        }
    }
    return atc_timeline_create(&def, timeline);
}

atc_status pattern_send_steps(const pattern *self, atc_transport *transport) {
    atc_timeline *timeline = NULL;
    atc_status status = make_timeline(self, &timeline);
    if (status == ATC_OK) {
        status = atc_transport_set_timeline(transport, timeline);
    }
    atc_timeline_close(timeline); // the transport has its own hold
    return status;
}

atc_status pattern_send_feel(const pattern *self, atc_transport *transport) {
    atc_groove groove = atc_groove_defaults();
    groove.swing_step = 0.25;
    groove.swing_ratio = self->swing / 100;
    const atc_status status = atc_transport_set_groove(transport, &groove);
    return status == ATC_OK ? atc_transport_set_tempo(transport, self->bpm) : status;
}

atc_transport *pattern_start(const pattern *self) {
    atc_transport_options options = atc_transport_options_defaults();
    options.sample_rate = SAMPLE_RATE;
    options.click_key = 42; // the closed hi-hat
    atc_timeline *timeline = NULL;
    atc_transport *transport = NULL;
    const bool started = make_timeline(self, &timeline) == ATC_OK &&
                         atc_transport_create(timeline, &options, &transport) == ATC_OK &&
                         atc_transport_set_loop(transport, 0, STEPS * STEP_TICKS) == ATC_OK &&
                         pattern_send_feel(self, transport) == ATC_OK &&
                         atc_transport_play(transport, 0) == ATC_OK;
    atc_timeline_close(timeline);
    if (!started) {
        atc_transport_destroy(transport);
    }
    return started ? transport : NULL;
}
