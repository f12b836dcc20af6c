// The player, against a clock that knows only the documented formulas.
#include "soak.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    PAUSE_RAMP = MUSIC_RATE / 200,
    SETTLE_SECONDS = 16,
    LISTEN_SECONDS = 3,
    CLICK_REACH = 200,
};

// Where the music must be, worked out from its first frame and never from what the player says.
typedef struct grid {
    int32_t section; // -1 before the first beat
    int32_t beat;    // the last that was reported, from 0
    int64_t pass;    // the music frame of beat 0
    int64_t shift;   // from the resampler's output to the device's, which a restore changes
} grid;

static struct {
    test_host host;
    const char *score;
    atc_player *player;
    int64_t frame;
    grid grid, saved_grid;
    uint8_t saved[4096];
    size_t saved_size;
    int64_t saved_frame;
    int64_t last_beat; // its output frame
    bool stopped;
    int64_t beats, clicks, pauses, restores, reloads;
    soak_memory memory;
} the;

static void check_beat(const atc_event *event) {
    grid *at = &the.grid;
    const soak_section *section = &soak_sections[event->section];
    const int32_t beat = (event->bar - 1) * section->beats_per_bar + event->beat - 1;
    const int64_t line =
        at->pass +
        (at->section < 0 ? 0 : soak_beat_line(&soak_sections[at->section], at->beat + 1));
    const int64_t expected = soak_scale(line, DEVICE_RATE, MUSIC_RATE) + at->shift;
    if (event->frame != expected) {
        fail_msg("beat %" PRId64 " (%s, %d.%d) is on frame %" PRId64 ", not %" PRId64, the.beats,
                 section->id, (int)event->bar, (int)event->beat, event->frame, expected);
    }
    if (event->section == at->section) {
        assert_int_equal(beat, (at->beat + 1) % (section->bars * section->beats_per_bar));
    }
    *at = (grid){event->section, beat, line - soak_beat_line(section, beat), at->shift};
    the.last_beat = event->frame;
    the.beats++;
}

static float render(float *out, int32_t frames) {
    atc_player_render(the.player, out, (size_t)frames);
    the.frame += frames;
    for (atc_event event; atc_player_poll(the.player, &event);) {
        if (event.type == ATC_EVENT_BEAT) {
            check_beat(&event);
        }
        the.reloads += event.type == ATC_EVENT_RELOADED;
        the.stopped = the.stopped || event.type == ATC_EVENT_STOPPED;
    }
    return soak_peak(out, frames);
}

static float run(int64_t frames) {
    float peak = 0;
    for (const int64_t end = the.frame + frames; the.frame < end;) {
        float out[2 * MOST_FRAMES];
        peak = fmaxf(peak, render(out, soak_block()));
    }
    return peak;
}

static atc_stats stats(void) {
    atc_stats now;
    assert_ok(atc_player_get_stats(the.player, &now));
    return now;
}

// The music frame on which a command applies now.
static int64_t command_frame(void) {
    return ((the.frame - the.grid.shift) * MUSIC_RATE + DEVICE_RATE - 1) / DEVICE_RATE +
           stats().look_ahead_frames;
}

static void pause_a_while(void) {
    const int64_t frozen = command_frame() + PAUSE_RAMP;
    assert_ok(atc_player_pause(the.player));
    (void)run(MOST_FRAMES);
    assert_true(run(1 + soak_below(DEVICE_RATE)) == 0);
    the.grid.pass += command_frame() - frozen;
    assert_ok(atc_player_resume(the.player));
    the.pauses++;
}

static void save(void) {
    assert_ok(atc_player_save(the.player, the.saved, sizeof the.saved, &the.saved_size));
    the.saved_grid = the.grid;
    the.saved_frame = the.frame;
}

static void restore(void) {
    assert_ok(atc_player_restore(the.player, the.saved, the.saved_size));
    the.grid = the.saved_grid;
    the.grid.shift += the.frame - the.saved_frame;
    the.restores++;
}

static void reload(void) {
    atc_music *music = soak_open(the.score, &the.host.host);
    assert_ok(atc_player_reload(the.player, music));
    atc_music_close(music);
}

// A restore goes back a few seconds only, so that the music's own clock gets as far as the
// device's.
static void command(void) {
    const int32_t choice = soak_below(40);
    if (choice == 0) {
        pause_a_while();
    } else if (choice == 1) {
        save();
        soak_steer(the.player);
        (void)run(1 + soak_below(2 * DEVICE_RATE));
        restore();
    } else if (choice == 2) {
        reload();
    } else {
        soak_steer(the.player);
    }
}

// The events could keep time while the audio did not.
static void check_clicks(void) {
    static float heard[2 * LISTEN_SECONDS * DEVICE_RATE];
    const int64_t first = the.frame;
    int64_t checked = first + CLICK_REACH;
    for (int32_t done = 0; done < LISTEN_SECONDS * DEVICE_RATE; done += 480) {
        (void)render(heard + 2 * done, 480);
        if (the.last_beat > checked && the.last_beat + CLICK_REACH < the.frame) {
            checked = the.last_beat;
            int64_t loudest = checked - first - CLICK_REACH;
            for (int64_t i = loudest; i < checked - first + CLICK_REACH; i++) {
                loudest = heard[2 * i] > heard[2 * loudest] ? i : loudest;
            }
            assert_in_range(first + loudest, checked - 1, checked + 1);
            the.clicks++;
        }
    }
}

// Just before a pass ends, nothing but that pass and the next can be in use.
static void lull(void) {
    const int64_t reloads = the.reloads;
    reload();
    assert_ok(atc_player_set(the.player, "area", 0));
    assert_ok(atc_player_set(the.player, "intensity", 1));
    assert_ok(atc_player_goto(the.player, "calm", NULL));
    (void)run(SETTLE_SECONDS * DEVICE_RATE);
    check_clicks();
    while (the.grid.beat != 8) {
        (void)run(1);
    }
    assert_true(the.reloads > reloads && the.grid.section == 0);
    assert_int_equal(stats().voices, 1);
    assert_int_equal(stats().lanes, 2);
    soak_check_memory(&the.memory, &the.host);
}

void soak_player(void **state) {
    (void)state;
    soak_seed();
    test_host_init(&the.host);
    atc_player_options options = atc_player_options_defaults();
    options.sample_rate = DEVICE_RATE;
    options.streaming = ATC_STREAMING_OFFLINE;
    the.score = soak_write_score(1);
    atc_music *music = soak_open(the.score, &the.host.host);
    assert_ok(atc_player_create(music, &options, &the.player));
    atc_music_close(music);
    the.grid.section = -1;
    assert_ok(atc_player_play(the.player, NULL));

    while (the.frame < soak_frames()) {
        for (const int64_t end = soak_next_lull(the.frame); the.frame < end;) {
            (void)run(1 + soak_below(DEVICE_RATE * 2));
            command();
        }
        lull();
    }

    assert_ok(atc_player_stop(the.player, NULL));
    (void)run(2 * DEVICE_RATE);
    assert_true(the.stopped && run(DEVICE_RATE) == 0);
    const atc_stats last = stats();
    assert_true(last.voices == 0 && last.lanes == 0 && last.frames == the.frame);
    assert_int_equal(last.starved_frames + last.damaged_pages + last.dropped_events, 0);
    assert_true(the.clicks >= 4 * the.memory.lulls && the.pauses > 0 && the.restores > 0);
    atc_player_destroy(the.player);
    assert_int_equal(the.host.live_allocations + the.host.open_files, 0);
    assert_int_equal(the.host.diagnostic_count, 0);
    printf("%" PRId64 " beats and %" PRId64 " clicks on their frames, through %" PRIu64
           " transitions, %" PRId64 " pauses, %" PRId64 " restores and %" PRId64
           " reloads; at most %" PRId64 " bytes in each of %" PRId64 " lulls\n",
           the.beats, the.clicks, last.transitions, the.pauses, the.restores, the.reloads,
           the.memory.bytes, the.memory.lulls);
}
