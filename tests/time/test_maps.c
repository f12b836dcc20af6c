// The public tempo maps, meter maps and quantizer.
#include "attacca/time.h"

#include "base/random.h"
#include "base/util.h"
#include "support/testing.h"

#include <math.h>

#define STEP(at, tempo) \
    { sizeof(atc_tempo_point), ATC_TEMPO_STEP, at, tempo, 0 }
#define RAMP(at, tempo, end) \
    { sizeof(atc_tempo_point), ATC_TEMPO_LINEAR, at, tempo, end }
#define METER(bar, beats, unit) \
    { sizeof(atc_meter_point), bar, beats, unit }

static atc_tempo_map *tempo_map(const atc_tempo_point *points, size_t count) {
    atc_tempo_map *map = NULL;
    assert_ok(atc_tempo_map_create(points, (int32_t)count, NULL, &map));
    return map;
}

TEST(steps_and_ramps_take_the_time_of_their_formulas) {
    static const atc_tempo_point points[] = {RAMP(0, 90, 0), STEP(4, 120), RAMP(8, 60, 30),
                                             STEP(10, 200)};
    atc_tempo_map *map = tempo_map(points, ATC_COUNT(points));
    const double first_ramp = 8 * log(4.0 / 3);
    const double second_ramp = 4 * log(2);
    assert_near(atc_tempo_map_seconds_of_quarter(map, -3), -2, 1e-12);
    assert_near(atc_tempo_map_seconds_of_quarter(map, 4), first_ramp, 1e-12);
    assert_near(atc_tempo_map_seconds_of_tick(map, 8 * ATC_PPQ), first_ramp + 2, 1e-12);
    assert_near(atc_tempo_map_tick_at_seconds(map, first_ramp + 2), 8 * ATC_PPQ, 1e-8);
    assert_near(atc_tempo_map_seconds_of_quarter(map, 20), first_ramp + 2 + second_ramp + 3, 1e-12);
    assert_near(atc_tempo_map_bpm_at(map, 2), 105, 1e-12);
    assert_near(atc_tempo_map_bpm_at(map, 9), 45, 1e-12);
    assert_near(atc_tempo_map_bpm_at(map, 10), 200, 0);
    assert_near(atc_tempo_map_next_change(map, 4), 8, 0);
    assert_true(isinf(atc_tempo_map_next_change(map, 10)));
    atc_tempo_map_destroy(map);
}

TEST(random_maps_invert_and_give_each_tick_to_one_block) {
    uint64_t dice = 1;
    for (int32_t round = 0; round < 200; round++) {
        atc_tempo_point points[8];
        for (size_t i = 0; i < ATC_COUNT(points); i++) {
            points[i] = atc_tempo_point_defaults();
            points[i].quarter =
                i == 0 ? 0 : points[i - 1].quarter + 0.01 + 9 * atc_random_unit(&dice);
            points[i].bpm = 1 + 999 * atc_random_unit(&dice);
            points[i].curve = i + 1 < ATC_COUNT(points) && atc_random_next(&dice) % 2 == 0
                                  ? ATC_TEMPO_LINEAR
                                  : ATC_TEMPO_STEP;
        }
        atc_tempo_map *map = tempo_map(points, ATC_COUNT(points));
        for (int32_t probe = 0; probe < 50; probe++) {
            const double quarter = 80 * atc_random_unit(&dice) - 5;
            const double seconds = atc_tempo_map_seconds_of_quarter(map, quarter);
            assert_near(atc_tempo_map_quarter_at_seconds(map, seconds), quarter, 1e-9);
            const int64_t frame = atc_tempo_map_frame_of_quarter(map, quarter, 44100);
            assert_near(frame, seconds * 44100, 0.50001);
            const int64_t tick = atc_tempo_map_first_tick_from(map, frame, 44100);
            assert_true(atc_tempo_map_frame_of_tick(map, tick, 44100) >= frame);
            assert_true(atc_tempo_map_frame_of_tick(map, tick - 1, 44100) < frame);
        }
        atc_tempo_map_destroy(map);
    }
}

TEST(a_tick_on_a_whole_frame_does_not_fall_short_of_it) {
    static const atc_tempo_point point = STEP(0, 140);
    atc_tempo_map *map = tempo_map(&point, 1);
    assert_int_equal(atc_tempo_map_frame_of_tick(map, 720, 44100), 14175);
    assert_near(atc_tempo_map_quarter_at_frame(map, 14175, 44100), 0.75, 1e-12);
    atc_tempo_map_destroy(map);
    map = tempo_map(NULL, 0);
    assert_near(atc_tempo_map_seconds_of_quarter(map, 1), 0.5, 0);
    atc_tempo_map_destroy(map);
}

TEST(bad_points_are_refused_by_name) {
    static const struct {
        atc_tempo_point second;
        const char *id;
    } cases[] = {
        {STEP(4, 0.5), "tempo-range"},     {STEP(4, NAN), "tempo-range"},
        {STEP(0, 90), "tempo-order"},      {STEP(-1, 90), "tempo-position"},
        {RAMP(4, 90, 100), "tempo-curve"},
    };
    test_host host;
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        test_host_init(&host);
        const atc_tempo_point points[] = {STEP(0, 120), cases[i].second};
        atc_tempo_map *map = NULL;
        assert_int_equal(atc_tempo_map_create(points, 2, &host.host, &map), ATC_INVALID_DATA);
        assert_string_equal(expect_diagnostic(&host, cases[i].id)->place, "points[1]");
        assert_true(map == NULL && host.live_allocations == 0);
    }
    static const atc_meter_point meters[] = {METER(1, 4, 4), METER(3, 4, 3)};
    atc_meter_map *map = NULL;
    assert_int_equal(atc_meter_map_create(meters, 2, &host.host, &map), ATC_INVALID_DATA);
    expect_diagnostic(&host, "meter-range");
}

TEST(bars_beats_and_ticks_go_both_ways_through_changes_of_meter) {
    static const atc_meter_point points[] = {METER(1, 4, 4), METER(3, 7, 8), METER(4, 3, 2)};
    atc_meter_map *map = NULL;
    assert_ok(atc_meter_map_create(points, ATC_COUNT(points), NULL, &map));
    const int64_t bar_3 = 8 * ATC_PPQ;
    const int64_t bar_4 = bar_3 + 7 * ATC_PPQ / 2;
    const atc_meter_place place = atc_meter_map_place(map, bar_4 - 1);
    assert_true(place.bar == 3 && place.beat == 7 && place.tick == 479 && place.denominator == 8);
    assert_true(atc_meter_map_place(map, -1).bar == 0 && atc_meter_map_place(map, -1).beat == 4);
    int64_t back = 0;
    for (int64_t tick = -5000; tick < 30000; tick += 37) {
        const atc_meter_place at = atc_meter_map_place(map, tick);
        assert_ok(atc_meter_map_tick_of(map, at.bar, at.beat, at.tick, &back));
        assert_int_equal(back, tick);
    }
    assert_int_equal(atc_meter_map_tick_of(map, 4, 4, 0, &back), ATC_INVALID_ARGUMENT);
    assert_int_equal(atc_meter_map_quantize(map, bar_3 + 1, ATC_METER_BAR, ATC_ROUND_CEIL), bar_4);
    assert_int_equal(atc_meter_map_quantize(map, bar_4 - 1, ATC_METER_BAR, ATC_ROUND_FLOOR), bar_3);
    assert_int_equal(atc_meter_map_quantize(map, bar_3, ATC_METER_BEAT, ATC_ROUND_NEXT),
                     bar_3 + 480);
    assert_int_equal(atc_meter_map_quantize(map, bar_4 + 960, ATC_METER_BEAT, ATC_ROUND_NEAREST),
                     bar_4 + 1920);
    atc_meter_map_destroy(map);
}

TEST(the_quantizer_has_four_modes) {
    static const struct {
        int64_t position, wanted[4]; // floor, ceil, nearest, next
    } cases[] = {
        {20, {20, 20, 20, 30}}, {21, {20, 30, 20, 30}},    {25, {20, 30, 30, 30}},
        {-5, {-10, 0, 0, 0}},   {-10, {-10, -10, -10, 0}},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        for (atc_rounding mode = ATC_ROUND_FLOOR; mode <= ATC_ROUND_NEXT; mode++) {
            assert_int_equal(atc_quantize_ticks(cases[i].position, 10, mode),
                             cases[i].wanted[mode]);
            assert_near(atc_quantize((double)cases[i].position / 40, 0.25, mode),
                        (double)cases[i].wanted[mode] / 40, 0);
        }
    }
    // A sum that misses its line by a rounding error is on it.
    assert_near(atc_quantize(0.1 + 0.2, 0.3, ATC_ROUND_CEIL), 0.3, 1e-15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_and_ramps_take_the_time_of_their_formulas),
        cmocka_unit_test(random_maps_invert_and_give_each_tick_to_one_block),
        cmocka_unit_test(a_tick_on_a_whole_frame_does_not_fall_short_of_it),
        cmocka_unit_test(bad_points_are_refused_by_name),
        cmocka_unit_test(bars_beats_and_ticks_go_both_ways_through_changes_of_meter),
        cmocka_unit_test(the_quantizer_has_four_modes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
