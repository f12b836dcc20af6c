#include "support/heap.h"
#include "support/testing.h"

#include <json-c/json.h>

TEST(it_sees_and_fails_what_another_library_allocates) {
    const int64_t calls = heap_calls();
    const int64_t blocks = heap_blocks();
    json_object *number = json_object_new_int(1);
    assert_int_equal(heap_blocks(), blocks + 1);
    json_object_put(number);
    assert_int_equal(heap_blocks(), blocks);
    assert_int_equal(heap_calls(), calls + 2);

    (void)heap_fail(1);
    number = json_object_new_int(1);
    assert_int_equal(heap_fail(0), heap_can_fail());
    assert_int_equal(number == NULL, heap_can_fail());
    json_object_put(number);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_sees_and_fails_what_another_library_allocates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
