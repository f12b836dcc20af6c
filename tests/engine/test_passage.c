// What a slice finds by its shortcuts, against going through the whole track.
#include "base/util.h"
#include "engine/passage.h"
#include "song/digest.h"
#include "song/songs.h"
#include "support/dice.h"

#include <stdio.h>

enum {
    RATE = 1920, // a frame to the tick, at 120 BPM
    EVENTS = 900,
    CLIPS = 200,
    TICKS = 20000,
};

static test_host host;
static char text[1 << 17];

// Data entry counts on from what came before, so a state that is off by one event shows.
static const atc_song *song_of_events(uint64_t random) {
    static const int controllers[] = {0, 6, 7, 11, 38, 64, 96, 96, 96, 100, 101};
    size_t length = (size_t)snprintf(
        text, sizeof text,
        "{'tracks':[{'clips':[{'length':%d,'notes':[{'pitch':3},{'start':700,'pitch':99}],"
        "'events':[",
        EVENTS);
    for (int i = 0; i < EVENTS; i++) {
        const bool program = below(&random, 8) == 0;
        const int controller = controllers[below(&random, (int)ATC_COUNT(controllers))];
        length += (size_t)snprintf(text + length, sizeof text - length,
                                   "{'start':%d,'type':'%s','controller':%d,'value':%d},", i,
                                   program ? "program" : "control", controller, below(&random, 3));
    }
    (void)snprintf(text + length, sizeof text - length, "]}]}]}");
    return parse_song(&host, text);
}

static void assert_same_channel(const atc_chased_channel *a, const atc_chased_channel *b) {
    assert_memory_equal(a->controllers, b->controllers, sizeof a->controllers);
    assert_near(a->program, b->program, 0);
    assert_near(a->program_bank[0], b->program_bank[0], 0);
    assert_int_equal(a->parameter_count, b->parameter_count);
    for (int32_t i = 0; i < a->parameter_count; i++) {
        assert_int_equal(a->parameters[i].value, b->parameters[i].value);
    }
}

TEST(a_chase_from_anywhere_equals_hearing_every_earlier_event) {
    const atc_song *song = song_of_events(1);
    const atc_song_track *track = song->tracks;
    const atc_passage timeline = {song, -1, RATE, 0, ATC_NEVER};
    static atc_chase heard;
    static atc_chase chased;
    atc_chase_clear(&heard);
    const atc_song_event *next = track->events;
    for (int64_t frame = 0; frame <= EVENTS; frame++) {
        for (; next < track->events + track->event_count && next->tick < (double)frame; next++) {
            const atc_message message = atc_message_make(next->type, 5, next->number, next->value);
            atc_chase_note(&heard, &message);
        }
        const atc_slice slice = atc_slice_of(&timeline, frame, frame + 1);
        atc_chase_clear(&chased);
        atc_slice_chase(&slice, track, 5, &chased);
        assert_same_channel(&chased.channels[5], &heard.channels[5]);
    }
    assert_true(heard.channels[5].parameter_count > 1);
    atc_song_release(song);
}

TEST(a_tracks_keys_and_programs_are_listed_once) {
    const atc_song *song = parse_song(
        &host, "{'tracks':[{'clips':[{'length':9,'notes':[{'pitch':3},{'pitch':99}],'events':["
               "{'type':'program','value':4},{'type':'program','value':4},"
               "{'type':'control','controller':0,'value':8},{'type':'program','value':4}]}]},{}]}");
    const atc_song_digest *digest = song->tracks[0].digest;
    for (int32_t key = 0; key < ATC_MIDI_NUMBERS; key++) {
        assert_int_equal(digest->keys[key], key == 3 || key == 99);
    }
    static const atc_song_program programs[] = {{-1, 4}, {8, 4}};
    assert_int_equal(digest->program_count, ATC_COUNT(programs));
    assert_memory_equal(digest->programs, programs, sizeof programs);
    assert_int_equal(song->tracks[1].digest->program_count, 0);
    atc_song_release(song);
}

static const atc_song *song_of_clips(uint64_t random) {
    size_t length = (size_t)snprintf(text, sizeof text, "{'tracks':[{'clips':[");
    for (int i = 0; i < CLIPS; i++) {
        const int start = below(&random, TICKS);
        const int longest = below(&random, 20) == 0 ? TICKS : 100;
        length += (size_t)snprintf(text + length, sizeof text - length,
                                   "{'start':%d,'length':%d,'file':'a.wav'},", start,
                                   1 + below(&random, longest));
    }
    (void)snprintf(text + length, sizeof text - length, "]}]}");
    return parse_song(&host, text);
}

TEST(a_slice_finds_every_clip_that_reaches_it_and_no_other) {
    for (uint64_t seed = 1; seed <= 10; seed++) {
        const atc_song *song = song_of_clips(seed);
        const atc_song_track *track = song->tracks;
        const atc_passage timeline = {song, -1, RATE, 0, ATC_NEVER};
        assert_int_equal(track->audio_clip_count, CLIPS);
        for (int64_t frame = 0; frame < TICKS; frame += 50) {
            const atc_slice slice = atc_slice_of(&timeline, frame, frame + 50);
            int32_t found = -1;
            for (int32_t i = 0; i < CLIPS; i++) {
                const atc_song_clip *clip = track->audio_clips[i].clip;
                if ((double)clip->start <= slice.last_tick &&
                    (double)(clip->start + clip->length) >= slice.first_tick) {
                    found = atc_slice_next_clip(&slice, track, found);
                    assert_int_equal(found, i);
                }
            }
            assert_int_equal(atc_slice_next_clip(&slice, track, found), -1);
        }
        atc_song_release(song);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chase_from_anywhere_equals_hearing_every_earlier_event),
        cmocka_unit_test(a_tracks_keys_and_programs_are_listed_once),
        cmocka_unit_test(a_slice_finds_every_clip_that_reaches_it_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
