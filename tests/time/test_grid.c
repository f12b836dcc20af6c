#include "support/testing.h"

#include "base/random.h"
#include "time/grid.h"
#include "time/segments.h"

static test_host host;
static atc_arena arena = {.host = &host.host};

static const atc_grid *mapped(int32_t rate, const atc_tempo_point *tempos, int32_t tempo_count,
                              const atc_meter_point *meters, int32_t meter_count) {
    const atc_grid *grid = NULL;
    assert_ok(atc_grid_create(&arena, rate, tempos, tempo_count, meters, meter_count, &grid));
    return grid;
}

static const atc_grid *steady(int32_t rate, double bpm, int32_t numerator, int32_t denominator) {
    const atc_meter_point meter = {.bar = 1, .numerator = numerator, .denominator = denominator};
    return mapped(rate, &(atc_tempo_point){.bpm = bpm}, 1, &meter, 1);
}

static int64_t halves_up(int64_t numerator, int64_t denominator) {
    return atc_floor_divide(2 * numerator + denominator, 2 * denominator);
}

static int64_t below(uint64_t *seed, int64_t limit) {
    return (int64_t)(atc_random_next(seed) % (uint64_t)limit);
}

static void expect_beat_on(const atc_grid *grid, int64_t beat, int64_t frame) {
    assert_int_equal(atc_grid_frame_of_beat(grid, (double)beat), frame);
    assert_near(atc_grid_beat_at(grid, frame), beat, 0);
    assert_true(atc_grid_beat_at(grid, frame - 1) < (double)beat);
    assert_true(atc_grid_beat_at(grid, frame + 1) > (double)beat);
    assert_int_equal(atc_grid_first_beat_from(grid, frame - 1), beat);
    assert_int_equal(atc_grid_first_beat_from(grid, frame), beat);
    assert_int_equal(atc_grid_first_beat_from(grid, frame + 1), beat + 1);
}

TEST(known_beats_lie_on_known_frames) {
    const atc_grid *grid = steady(44100, 123.457, 6, 8);
    expect_beat_on(grid, 1, 10716);
    expect_beat_on(grid, 6, 64298);
    expect_beat_on(grid, 1000000, 10716281782);
    grid = steady(48000, 123, 4, 4);
    expect_beat_on(grid, 4, 93659);
    expect_beat_on(grid, 8, 187317);
    expect_beat_on(grid, 16, 374634);
    assert_int_equal(atc_grid_frame_of_beat(steady(44100, 140, 4, 4), 0.75), 14175);
}

TEST(constant_tempo_follows_the_formula) {
    static const int32_t rates[] = {8000, 22050, 44100, 44101, 48000, 192000};
    uint64_t seed = 1;
    int32_t ties = 0;
    for (int32_t i = 0; i < 3000; i++) {
        // Multiples of 1.6 and 0.128 are no doubles, and are rich in ties.
        const int64_t step = (int64_t[]){1, 128, 1600}[i % 3];
        const int64_t millibpm = 1000 / step * step + step * (1 + below(&seed, 998000 / step));
        const int32_t rate = rates[below(&seed, ATC_COUNT(rates))];
        const int32_t denominator = (int32_t)(1U << (uint32_t)below(&seed, 6));
        const atc_grid *grid = steady(rate, (double)millibpm / 1000, 4, denominator);
        const int64_t divisor = millibpm * denominator;
        const int64_t first = i % 2 == 0 ? -32 : below(&seed, 10000000);
        for (int64_t beat = first; beat < first + 64; beat++) {
            const int64_t scaled = beat * rate * 240000;
            ties += scaled % divisor != 0 && 2 * scaled % divisor == 0;
            expect_beat_on(grid, beat, halves_up(scaled, divisor));
            assert_int_equal(atc_grid_span(grid, 12345, (double)beat), halves_up(scaled, divisor));
            assert_int_equal(atc_grid_frame_of_beat(grid, (double)beat / 3),
                             halves_up(scaled, 3 * divisor));
        }
    }
    assert_true(ties > 200);
}

TEST(ties_round_up_after_steps) {
    // Each of these tempos, in tenths, divides `common`.
    static const int64_t tenths[] = {704, 896, 1056, 1344, 1408, 1760, 2816};
    const int64_t common = INT64_C(256) * 3 * 5 * 7 * 11;
    atc_tempo_point points[500];
    int64_t chosen[ATC_COUNT(points)];
    uint64_t seed = 2;
    int32_t ties = 0;
    for (int32_t round = 0; round < 40; round++) {
        for (size_t i = 0; i < ATC_COUNT(points); i++) {
            chosen[i] = tenths[below(&seed, ATC_COUNT(tenths))];
            points[i] = (atc_tempo_point){.quarter = 3 * (double)i, .bpm = (double)chosen[i] / 10};
        }
        const atc_meter_point meter = atc_meter_point_defaults();
        const atc_grid *grid = mapped(44100, points, ATC_COUNT(points), &meter, 1);
        int64_t scaled = 0;
        for (int64_t beat = 0; beat < 3 * (int64_t)ATC_COUNT(points); beat++) {
            const int64_t frame = halves_up(scaled, common);
            const int64_t length = 44100 * 600 * common / chosen[beat / 3];
            ties += scaled % common == common / 2;
            expect_beat_on(grid, beat, frame);
            assert_near(atc_grid_tempo_at(grid, frame), points[beat / 3].bpm, 0);
            assert_int_equal(atc_grid_span(grid, frame, 1), halves_up(length, common));
            assert_int_equal(atc_grid_span(grid, 0, (double)beat), frame);
            scaled += length;
        }
    }
    assert_true(ties > 100);
}

TEST(beats_follow_the_signature) {
    const atc_meter_point meters[] = {{0, 1, 4, 4}, {0, 3, 7, 8}, {0, 4, 2, 2}};
    const atc_grid *grid = mapped(48000, &(atc_tempo_point){.bpm = 120}, 1, meters, 3);
    // Bar, its first beat, that beat's frame, and the numerator.
    static const int64_t bars[][4] = {{-1, -4, -96000, 4}, {0, 0, 0, 4},       {1, 4, 96000, 4},
                                      {2, 8, 192000, 7},   {3, 15, 276000, 2}, {5, 19, 468000, 2}};
    for (size_t i = 0; i < ATC_COUNT(bars); i++) {
        assert_int_equal(atc_grid_beat_of_bar(grid, bars[i][0]), bars[i][1]);
        expect_beat_on(grid, bars[i][1], bars[i][2]);
        const atc_grid_place last = atc_grid_place_of_beat(grid, bars[i][1] + bars[i][3] - 1);
        assert_int_equal(last.bar, bars[i][0]);
        assert_int_equal(last.beat, bars[i][3] - 1);
        assert_int_equal(last.numerator, bars[i][3]);
    }
    assert_int_equal(atc_grid_span(grid, 180000, 1.5), 12000 + 12000);
}

TEST(a_ramp_bends_the_grid_but_not_the_pickup) {
    const atc_tempo_point points[] = {{.curve = ATC_TEMPO_LINEAR, .bpm = 90},
                                      {.quarter = 4, .bpm = 120}};
    const atc_meter_point meter = atc_meter_point_defaults();
    const atc_grid *grid = mapped(48000, points, 2, &meter, 1);
    expect_beat_on(grid, -2, -64000);
    for (int64_t beat = 0; beat <= 4; beat++) {
        expect_beat_on(grid, beat, llround(48000 * 8 * log(1 + (double)beat / 12)));
    }
    assert_int_equal(atc_grid_span(grid, 0, 5), 110470 + 24000);
    assert_near(atc_grid_tempo_at(grid, -1000), 90, 0);
    assert_near(atc_grid_tempo_at(grid, atc_grid_frame_of_beat(grid, 2)), 105, 1e-3);
}

TEST(far_positions_saturate) {
    const atc_grid *grid = steady(192000, 1, 4, 1);
    assert_int_equal(atc_grid_frame_of_beat(grid, 1e300), ATC_NEVER);
    assert_int_equal(atc_grid_frame_of_beat(grid, -INFINITY), -ATC_NEVER);
    assert_int_equal(atc_grid_span(grid, 0, 1e18), ATC_NEVER);
    assert_near(atc_grid_first_beat_from(grid, ATC_NEVER), (double)ATC_NEVER / 46080000, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_beats_lie_on_known_frames),
        cmocka_unit_test(constant_tempo_follows_the_formula),
        cmocka_unit_test(ties_round_up_after_steps),
        cmocka_unit_test(beats_follow_the_signature),
        cmocka_unit_test(a_ramp_bends_the_grid_but_not_the_pickup),
        cmocka_unit_test(far_positions_saturate),
    };
    test_host_init(&host);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    atc_arena_free(&arena);
    return failures;
}
