#include "bake/oven.h"

#include "base/random.h"

#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

atc_bake_request oven_request(void) {
    return (atc_bake_request){.rack = {.host = &stage_host.host, .plugins = &probe_provider},
                              .codec = ATC_CODEC_WAV,
                              .jobs = 1};
}

atc_status try_bake(const char *song, const atc_bake_request *request, atc_bake_report *report) {
    const atc_song *opened = open_song(song);
    const atc_status status = atc_bake(opened, request, report);
    atc_song_release(opened);
    return status;
}

atc_bake_report bake(const char *song) {
    const atc_bake_request request = oven_request();
    atc_bake_report report;
    test_host_init(&stage_host);
    if (try_bake(song, &request, &report) != ATC_OK) {
        for (int32_t i = 0; i < stage_host.diagnostic_count; i++) {
            print_error("%s\n", stage_host.diagnostics[i].message);
        }
        fail();
    }
    assert_int_equal(stage_host.live_allocations, 0);
    return report;
}

const char *find_file(const char *pattern) {
    static char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s%s", temp_path(""), pattern);
    glob_t found = {0};
    const bool any = glob(path, 0, NULL, &found) == 0;
    assert_true(!any || found.gl_pathc == 1);
    (void)snprintf(path, sizeof path, "%s", any ? found.gl_pathv[0] : "");
    globfree(&found);
    return any ? path : NULL;
}

float *read_stem(const char *pattern, int64_t *frames) {
    const char *path = find_file(pattern);
    if (path == NULL) {
        fail_msg("there is no %s", pattern);
    }
    return read_audio(path, frames, NULL);
}

static uint64_t sum;

static int add_file(const char *path, const struct stat *about, int type, struct FTW *where) {
    (void)about;
    if (strstr(path, ".msong") == NULL && where->level > 0) {
        size_t size = 0;
        char *bytes = type == FTW_F ? read_bytes(path, &size) : NULL;
        uint64_t hash = atc_hash_text(path + where->base);
        for (size_t i = 0; i < size; i++) {
            hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001B3U;
        }
        sum += hash;
        free(bytes);
    }
    return 0;
}

uint64_t folder_hash(const char *folder) {
    sum = 0;
    assert_int_equal(nftw(temp_path(folder), add_file, 8, FTW_PHYS), 0);
    return sum;
}
