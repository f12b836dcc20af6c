// The ring, the arena, sized structs and the archive.
#include "base/archive.h"
#include "base/ring.h"
#include "base/sized.h"
#include "base/util.h"
#include "support/testing.h"

#include <pthread.h>
#include <sched.h>

enum {
    ITEMS = 20000
};

static void *produce(void *ring) {
    for (int32_t sent = 0; sent < ITEMS;) {
        int32_t *item = atc_ring_reserve(ring);
        if (item == NULL) {
            (void)sched_yield();
            continue;
        }
        *item = sent++;
        atc_ring_commit(ring);
    }
    return NULL;
}

TEST(a_ring_carries_every_item_in_order_across_threads_and_a_wrap_of_its_counters) {
    test_host host;
    test_host_init(&host);
    atc_arena arena = {.host = &host.host};
    atc_ring ring;
    assert_ok(atc_ring_init(&ring, &arena, 500, sizeof(int32_t)));
    ring.written = ring.taken = UINT32_MAX - 1000;
    const uint32_t mark = atc_ring_written(&ring) + ITEMS;
    pthread_t producer;
    assert_int_equal(pthread_create(&producer, NULL, produce, &ring), 0);
    for (int32_t taken = 0; taken < ITEMS;) {
        const int32_t *item = atc_ring_peek(&ring);
        assert_true(atc_ring_waiting(&ring) <= 500 && !atc_ring_passed(&ring, mark));
        if (item == NULL) {
            (void)sched_yield();
            continue;
        }
        assert_int_equal(*item, taken++);
        atc_ring_pop(&ring);
    }
    assert_true(atc_ring_passed(&ring, mark));
    assert_int_equal(pthread_join(producer, NULL), 0);
    atc_arena_free(&arena);
}

TEST(an_arena_aligns_zeroes_refuses_overflow_and_frees_everything) {
    test_host host;
    test_host_init(&host);
    atc_arena arena = {.host = &host.host};
    for (size_t bytes = 1; bytes < 100000; bytes += bytes / 2 + 1) {
        unsigned char *memory = atc_arena_allocate(&arena, bytes, 1);
        assert_int_equal((uintptr_t)memory % (bytes < ATC_ALIGNMENT ? 16 : ATC_ALIGNMENT), 0);
        assert_true(memory[0] == 0 && memory[bytes - 1] == 0);
        memset(memory, 0xFF, bytes);
    }
    assert_null(atc_arena_allocate(&arena, SIZE_MAX / 4, 8));
    atc_arena_free(&arena);
    assert_int_equal(host.live_allocations, 0);
}

TEST(structs_of_older_and_newer_headers_are_read_and_written) {
    const uint32_t older[][2] = {{8, 1}, {8, 2}};
    const uint32_t newer[] = {16, 3, 4, 5};
    const uint32_t zeroed[] = {0, 1, 2};
    uint32_t ours[] = {12, 7, 7};
    assert_ok(atc_sized_read_at(ours, sizeof ours, older, 1));
    assert_true(ours[0] == 12 && ours[1] == 2 && ours[2] == 7);
    assert_ok(atc_sized_read(ours, sizeof ours, newer));
    assert_true(ours[1] == 3 && ours[2] == 4);
    assert_int_equal(atc_sized_read(ours, sizeof ours, zeroed), ATC_INVALID_ARGUMENT);
    uint32_t theirs[] = {9, 9, 9, 9};
    atc_sized_write(theirs, 8, ours, sizeof ours);
    assert_true(theirs[1] == 3 && theirs[2] == 9);
    atc_sized_write(theirs, 16, ours, sizeof ours);
    assert_true(theirs[2] == 4 && theirs[3] == 0);
}

TEST(an_archive_has_the_documented_bytes_and_fails_out_of_range) {
    static const uint8_t wanted[] = {0x01, 0x80, 0x01, 'h', 'i', 0, 0, 0, 0xC0, 0x3F};
    uint8_t bytes[sizeof wanted];
    int64_t numbers[] = {-1, 64};
    const char *text = "hi";
    float real = 1.5F;
    atc_archive writer = atc_archive_writer(bytes, sizeof bytes);
    atc_archive_int64(&writer, &numbers[0], -1, 0);
    atc_archive_int64(&writer, &numbers[1], 0, 64);
    atc_archive_text(&writer, &text);
    atc_archive_float(&writer, &real, 0, 2);
    assert_int_equal(writer.at, sizeof wanted);
    assert_memory_equal(bytes, wanted, sizeof wanted);

    atc_archive reader = atc_archive_reader(wanted, sizeof wanted);
    atc_archive_int64(&reader, &numbers[1], -1, 0);
    assert_true(numbers[1] == -1 && !reader.failed);
    atc_archive_int64(&reader, &numbers[1], 5, 63);
    assert_true(numbers[1] == 5 && reader.failed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_ring_carries_every_item_in_order_across_threads_and_a_wrap_of_its_counters),
        cmocka_unit_test(an_arena_aligns_zeroes_refuses_overflow_and_frees_everything),
        cmocka_unit_test(structs_of_older_and_newer_headers_are_read_and_written),
        cmocka_unit_test(an_archive_has_the_documented_bytes_and_fails_out_of_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
