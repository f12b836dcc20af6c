#include "audiofile/stems.h"

#include <stdlib.h>

void shelf_begin(stem_shelf *shelf) {
    *shelf = (stem_shelf){0};
    test_host_init(&shelf->host);
    atc_music_options options = atc_music_options_defaults();
    options.host = &shelf->host.host;
    assert_ok(atc_music_begin(NULL, &options, &shelf->music));
}

void shelf_end(stem_shelf *shelf) {
    assert_int_equal(shelf->host.open_files, 0);
    atc_music_close(shelf->music);
    assert_int_equal(shelf->host.live_allocations, 0);
}

atc_status shelf_try(stem_shelf *shelf, const char *path, int32_t rate, const atc_source **source) {
    const atc_source_opener opener = atc_audiofile_opener_of(&shelf->opener);
    atc_reporter reporter = {.host = &shelf->host.host};
    const atc_status status =
        opener.open(opener.context, shelf->music, &reporter, path, rate, source, shelf->why);
    assert_int_equal(shelf->host.open_files, 0);
    return status;
}

const atc_source *shelf_open(stem_shelf *shelf, const char *path, int32_t rate) {
    const atc_source *source = NULL;
    if (shelf_try(shelf, path, rate, &source) != ATC_OK) {
        fail_msg("cannot open %s: %s", path, shelf->why);
    }
    return source;
}

float *shelf_read(const atc_source *source) {
    float *samples = calloc((size_t)source->page_count + 1, ATC_PAGE_BYTES);
    assert_non_null(samples);
    void *reader = NULL;
    assert_ok(source->ops->open_reader(source, &reader));
    for (int32_t page = 0; page < source->page_count; page++) {
        assert_ok(source->ops->read_page(source, reader, page, false,
                                         samples + 2 * atc_source_page_start(source, page)));
    }
    source->ops->close_reader(source, reader);
    return samples;
}
