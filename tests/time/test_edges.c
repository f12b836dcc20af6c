#include "support/testing.h"

#include "base/host.h"
#include "base/random.h"
#include "base/util.h"
#include "time/edges.h"

enum {
    MOST = 600
};

static void sort_and_check(const int64_t *ticks, int32_t count) {
    atc_host host;
    assert_int_equal(atc_host_resolve(NULL, &host), ATC_OK);
    atc_edge edges[MOST] = {{0}};
    for (int32_t i = 0; i < count; i++) {
        edges[i] = (atc_edge){ticks[i], i};
    }
    assert_int_equal(atc_edges_sort(&host, edges, (size_t)count), ATC_OK);
    for (int32_t i = 0; i < count; i++) {
        assert_int_equal(edges[i].tick, ticks[edges[i].event]);
    }
    for (int32_t i = 1; i < count; i++) {
        assert_true(edges[i - 1].tick < edges[i].tick ||
                    (edges[i - 1].tick == edges[i].tick && edges[i - 1].event < edges[i].event));
    }
}

static void edges_sort_by_tick_and_then_as_given(void **state) {
    (void)state;
    const uint64_t masks[] = {0, 3, 0xFFFF, 0xFF00FF00, 0x7F00000000000001, INT64_MAX};
    const int32_t counts[] = {0, 1, 2, 3, MOST};
    uint64_t random = 1;
    for (size_t mask = 0; mask < ATC_COUNT(masks); mask++) {
        for (size_t count = 0; count < ATC_COUNT(counts); count++) {
            int64_t ticks[MOST];
            for (int32_t i = 0; i < MOST; i++) {
                ticks[i] = (int64_t)(atc_random_next(&random) & masks[mask]);
            }
            sort_and_check(ticks, counts[count]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_sort_by_tick_and_then_as_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
