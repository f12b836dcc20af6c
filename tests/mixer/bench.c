#include "mixer/bench.h"

#include "support/heap.h"
#include <stdio.h>
#include <stdlib.h>

mix_bench mix;

int mix_reset(void **state) {
    (void)state;
    atc_mixer_destroy(mix.mixer);
    atc_controller_destroy(mix.controller);
    while (mix.sound_count > 0) {
        atc_sound_close(mix.sounds[--mix.sound_count]);
    }
    assert_int_equal(mix.host.live_allocations, 0);
    assert_int_equal(mix.host.open_files, 0);
    memset(&mix, 0, sizeof mix);
    test_host_init(&mix.host);
    mix.options = atc_mixer_options_defaults();
    mix.options.host = &mix.host.host;
    mix.options.sample_rate = MIX_RATE;
    mix.options.streaming = ATC_STREAMING_OFFLINE;
    mix.block = 333;
    return 0;
}

void mix_start(void) {
    atc_beat_grid grid = atc_beat_grid_defaults();
    grid.sample_rate = mix.options.sample_rate;
    grid.bpm = 480;
    assert_ok(atc_mixer_create(&mix.options, &mix.mixer));
    assert_ok(atc_controller_create(mix.mixer, &grid, 1, &mix.controller));
}

void mix_until(int64_t frame) {
    assert_in_range(frame, mix.frame, MIX_MOST_FRAMES);
    while (mix.frame < frame) {
        const int64_t count = atc_min64((int64_t)mix.block, frame - mix.frame);
        (void)atc_mixer_pump(mix.mixer, 0);
        const int64_t before[] = {mix.host.allocations, mix.host.live_allocations, mix.host.reads};
        const int64_t calls = heap_calls();
        atc_mixer_render(mix.mixer, mix.out + 2 * mix.frame, (size_t)count);
        const int64_t after[] = {mix.host.allocations, mix.host.live_allocations, mix.host.reads};
        if (mix.options.streaming == ATC_STREAMING_PUMPED) {
            assert_memory_equal(before, after, sizeof before);
            assert_int_equal(heap_calls(), calls);
        }
        mix.frame += count;
    }
}

atc_sound *mix_sound(const atc_sound_def *def) {
    assert_in_range(mix.sound_count, 0, ATC_COUNT(mix.sounds) - 1);
    assert_ok(atc_sound_create(mix.mixer, def, &mix.sounds[mix.sound_count]));
    return mix.sounds[mix.sound_count++];
}

atc_sound *mix_samples(const float *samples, int64_t frames, int32_t rate) {
    atc_samples_def audio = atc_samples_def_defaults();
    audio.samples = samples;
    audio.frames = frames;
    audio.sample_rate = rate;
    atc_sound_def def = atc_sound_def_defaults();
    def.samples = &audio;
    return mix_sound(&def);
}

atc_sound *mix_steady(float value, int64_t frames) {
    float *samples = malloc((size_t)frames * 2 * sizeof *samples);
    assert_non_null(samples);
    for (int64_t i = 0; i < 2 * frames; i++) {
        samples[i] = value;
    }
    atc_sound *sound = mix_samples(samples, frames, 0);
    free(samples);
    return sound;
}

atc_sound *mix_file(const char *path) {
    atc_sound_def def = atc_sound_def_defaults();
    def.path = path;
    return mix_sound(&def);
}

const atc_moment *mix_at(int64_t not_before, atc_quantum quantum, int64_t fade_frames) {
    static atc_moment moment;
    moment = atc_moment_defaults();
    moment.not_before = not_before;
    moment.quantum = quantum;
    moment.fade_seconds =
        fade_frames < 0 ? ATC_UNSET : (double)fade_frames / mix.options.sample_rate;
    return &moment;
}

atc_status mix_transition(atc_sound *sound, bool loop, const atc_moment *moment) {
    atc_track_layer layer = atc_track_layer_defaults();
    layer.sound = sound;
    atc_track track = atc_track_defaults();
    track.layers = &layer;
    track.layer_count = 1;
    track.loop = loop;
    return atc_controller_transition(mix.controller, &track, 0, moment, NULL);
}

void mix_check_events(const char *file, int line, const char *format, ...) {
    static const char *const words[] = {"applied", "rejected", "ended"};
    char wanted[1024];
    char found[1024] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(wanted, sizeof wanted, format, arguments);
    va_end(arguments);
    for (atc_mixer_event event; atc_mixer_poll(mix.mixer, &event);) {
        const size_t used = strlen(found);
        assert_int_equal(event.why != ATC_OK, event.type == ATC_MIXER_REJECTED);
        // The bench's controller takes the first id.
        (void)snprintf(found + used, sizeof found - used, "%s%lld %s %d", used > 0 ? ", " : "",
                       (long long)event.frame, words[event.type], (int)event.operation - 1);
    }
    _assert_string_equal(found, wanted, file, line);
}
