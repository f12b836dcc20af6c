#include "audiofile/reader.h"
#include "audiowrite/encoder.h"
#include "base/memory.h"
#include "support/audio.h"

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    atc_audio_codec codec;
    atc_sample_format samples;
    int bits; // that survive
} kinds[] = {
    {ATC_CODEC_WAV, ATC_SAMPLES_DEFAULT, 24}, {ATC_CODEC_WAV, ATC_SAMPLES_S24, 24},
    {ATC_CODEC_WAV, ATC_SAMPLES_S16, 16},     {ATC_CODEC_FLAC, ATC_SAMPLES_DEFAULT, 24},
    {ATC_CODEC_FLAC, ATC_SAMPLES_S16, 16},    {ATC_CODEC_VORBIS, ATC_SAMPLES_DEFAULT, 0},
};

static test_host host;

static int begin(void **state) {
    (void)state;
    test_host_init(&host);
    return 0;
}

static int end(void **state) {
    (void)state;
    return host.live_allocations == 0 ? 0 : -1;
}

static atc_audio_format format_of(size_t kind) {
    atc_audio_format format = atc_audio_format_defaults(kinds[kind].codec, 44100);
    format.samples = kinds[kind].samples;
    return format;
}

static atc_status save(const char *path, atc_audio_format format, const float *samples,
                       int64_t frames) {
    atc_audio_writer *writer = NULL;
    ATC_TRY(atc_audio_writer_open(&host.host, path, &format, &writer));
    (void)atc_audio_writer_write(writer, samples, frames);
    return atc_audio_writer_commit(writer);
}

static int count_files(const char *name) {
    DIR *folder = opendir(temp_path(name));
    assert_non_null(folder);
    int count = -2;
    while (readdir(folder) != NULL) {
        count++;
    }
    assert_int_equal(closedir(folder), 0);
    return count;
}

static void check_text(const char *path, const char *expected) {
    char *text = read_bytes(path, NULL);
    assert_string_equal(text, expected);
    free(text);
}

static void check_round_trip(size_t kind, int64_t frames, bool mono) {
    const float full = (float)(1 << (kinds[kind].bits == 16 ? 15 : 23));
    float *samples = make_sine(frames, 44100, 440, 0.9);
    for (int64_t i = 0; i < 2 * frames; i++) {
        samples[i] = roundf(samples[i] * full * (i % 2 == 0 || mono ? 1 : -0.5F)) / full;
    }
    atc_audio_format format = format_of(kind);
    format.mono = mono;
    assert_ok(save(temp_path("trip"), format, samples, frames));

    atc_audiofile_info info;
    float *back = NULL;
    char why[256];
    assert_ok(atc_audiofile_load(&host.host, temp_path("trip"), &info, &back, why));
    assert_int_equal(info.frames, frames);
    assert_int_equal(info.channels, mono ? 1 : 2);
    assert_int_equal(info.sample_rate, 44100);
    assert_false(info.truncated);
    const double snr = audio_snr(back, samples, frames);
    assert_true(kinds[kind].bits > 0 ? isinf(snr) : frames < 1000 || snr > 25);
    atc_release(&host.host, back);
    free(samples);
}

TEST(audio_comes_back_whole) {
    static const int64_t lengths[] = {0, 1, 255, 1024, 5001};
    for (size_t kind = 0; kind < ATC_COUNT(kinds); kind++) {
        for (size_t i = 0; i < ATC_COUNT(lengths); i++) {
            check_round_trip(kind, lengths[i], false);
        }
        check_round_trip(kind, 5001, true);
    }
}

TEST(integers_round_to_nearest_and_clip) {
    const float step = 0x1p-15F;
    const float given[] = {0.4F * step, 0.6F * step, -0.4F * step, -0.6F * step, 1,
                           -1,          1e30F,       -1.5F,        NAN,          INFINITY};
    const float expected[] = {0, step, 0, -step, 1 - step, -1, 1 - step, -1, 0, 0};
    const atc_audio_format format = format_of(2);
    atc_audio_writer *writer = NULL;
    assert_ok(atc_audio_writer_open(&host.host, temp_path("s16.wav"), &format, &writer));
    assert_ok(atc_audio_writer_write(writer, given, 5));
    assert_int_equal(atc_audio_writer_clipped(writer), 2);
    assert_ok(atc_audio_writer_commit(writer));
    int64_t frames = 0;
    float *back = read_audio(temp_path("s16.wav"), &frames, NULL);
    assert_int_equal(frames, 5);
    assert_memory_equal(back, expected, sizeof expected);
    free(back);
}

static atc_status encode_in_pieces(atc_audio_format format, const float *samples, int64_t frames,
                                   atc_audio_bytes *bytes) {
    atc_audio_writer *writer = NULL;
    ATC_TRY(atc_audio_writer_open_memory(&host.host, bytes, &format, &writer));
    for (int64_t done = 0; done < frames; done += 100) {
        (void)atc_audio_writer_write(writer, samples + 2 * done, 100);
    }
    return atc_audio_writer_commit(writer);
}

TEST(bytes_depend_only_on_the_samples) {
    float *noise = make_noise(9000, 3, 0.5);
    for (size_t kind = 0; kind < ATC_COUNT(kinds); kind++) {
        assert_ok(save(temp_path("once"), format_of(kind), noise, 9000));
        size_t size = 0;
        char *saved = read_bytes(temp_path("once"), &size);
        atc_audio_bytes bytes = {0};
        assert_ok(encode_in_pieces(format_of(kind), noise, 9000, &bytes));
        assert_int_equal(bytes.size, size);
        assert_memory_equal(bytes.data, saved, size);
        atc_release(&host.host, bytes.data);
        free(saved);
    }
    free(noise);
}

TEST(vorbis_quality_sets_the_size) {
    float *noise = make_noise(20000, 3, 0.5);
    atc_audio_format format = atc_audio_format_defaults(ATC_CODEC_VORBIS, 48000);
    size_t smaller = 0;
    for (int quality = -1; quality <= 10; quality += 11) {
        format.quality = (float)quality;
        atc_audio_bytes bytes = {0};
        assert_ok(encode_in_pieces(format, noise, 20000, &bytes));
        assert_true(bytes.size > 3 * smaller);
        smaller = bytes.size;
        atc_release(&host.host, bytes.data);
    }
    free(noise);
}

// The file is sparse, so it takes no room.
TEST(a_wav_past_4_gb_is_rf64) {
    const atc_encoder encoder = {.format = {.samples = ATC_SAMPLES_F32, .sample_rate = 48000},
                                 .channels = 2};
    for (int64_t frames = 536870901; frames <= 536870902; frames++) {
        unsigned char header[ATC_WAV_HEADER_BYTES];
        const size_t size = atc_wav_header(&encoder, frames, header);
        assert_memory_equal(header, frames == 536870901 ? "RIFF" : "RF64", 4);
        const char *path = write_bytes("long.wav", header, size);
        assert_int_equal(truncate(path, (off_t)size + 8 * frames), 0);
        atc_audiofile_info info;
        char why[256];
        assert_ok(atc_audiofile_probe(&host.host, path, &info, why));
        assert_int_equal(info.frames, frames);
    }
}

TEST(impossible_formats_are_refused) {
    static const atc_audio_format formats[] = {
        {.codec = ATC_CODEC_FLAC, .samples = ATC_SAMPLES_F32, .sample_rate = 48000},
        {.codec = ATC_CODEC_VORBIS, .samples = ATC_SAMPLES_S16, .sample_rate = 48000},
        {.codec = ATC_CODEC_VORBIS, .sample_rate = 48000, .quality = 11},
        {.codec = ATC_CODEC_WAV, .sample_rate = 7999},
    };
    for (size_t i = 0; i < ATC_COUNT(formats); i++) {
        assert_int_equal(save(temp_path("refused/out"), formats[i], NULL, 0), ATC_INVALID_ARGUMENT);
        assert_string_equal(host.diagnostics[i].id, "bad-audio-format");
    }
    assert_int_equal(count_files("refused"), 0);

    atc_audio_codec codec = ATC_CODEC_WAV;
    assert_true(atc_audio_codec_of_path("a.wav/B.FLAC", &codec));
    assert_int_equal(codec, ATC_CODEC_FLAC);
    assert_false(atc_audio_codec_of_path("a.wav/b", &codec));
}

TEST(any_allocation_may_fail) {
    float *noise = make_noise(2000, 4, 0.5);
    for (size_t kind = 0; kind < ATC_COUNT(kinds); kind++) {
        atc_status status = ATC_OUT_OF_MEMORY;
        for (int64_t nth = 1; status != ATC_OK; nth++) {
            test_host_init(&host);
            host.fail_allocation = nth;
            atc_audio_bytes bytes = {0};
            status = encode_in_pieces(format_of(kind), noise, 2000, &bytes);
            atc_release(&host.host, bytes.data);
            if (status == ATC_OK) {
                status = save(temp_path("memory/out"), format_of(kind), noise, 2000);
            }
            assert_int_equal(status, host.allocations >= nth ? ATC_OUT_OF_MEMORY : ATC_OK);
            assert_int_equal(host.diagnostic_count, status != ATC_OK);
            assert_int_equal(host.live_allocations, 0);
        }
    }
    assert_int_equal(count_files("memory"), 1);
    free(noise);
}

TEST(a_full_disk_keeps_the_earlier_file) {
    float *noise = make_noise(9000, 5, 0.5);
    const char *path = write_text("full/out", "earlier");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    for (size_t kind = 0; kind < ATC_COUNT(kinds); kind++) {
        for (rlim_t room = 0; room <= 6000; room += 3000) {
            test_host_init(&host);
            assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max}), 0);
            const atc_status status = save(path, format_of(kind), noise, 9000);
            assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
            assert_int_equal(status, ATC_IO_ERROR);
            assert_int_equal(host.diagnostic_count, 1);
            assert_string_equal(expect_diagnostic(&host, "cannot-write")->file, path);
            check_text(path, "earlier");
            assert_int_equal(count_files("full"), 1);
        }
    }
    free(noise);
}

TEST(nothing_shows_until_the_commit) {
    const char *path = write_text("abort/out", "earlier");
    atc_atomic_file *file = NULL;
    assert_ok(atc_atomic_file_open(&host.host, path, &file));
    assert_ok(atc_atomic_file_write(file, "later", 5));
    assert_ok(atc_atomic_file_sync(file));
    assert_int_equal(count_files("abort"), 2);
    atc_atomic_file_abort(file);
    assert_int_equal(count_files("abort"), 1);
    check_text(path, "earlier");
}

TEST(permissions_and_links_survive) {
    const char *target = temp_path("links/real/file");
    const char *link = temp_path("links/link");
    assert_int_equal(symlink("real/file", link), 0);
    const mode_t usual = umask(027);
    assert_ok(atc_atomic_file_save(&host.host, link, "new", 3));
    (void)umask(usual);
    struct stat about;
    assert_int_equal(stat(target, &about), 0);
    assert_int_equal(about.st_mode & 0777U, 0640);

    assert_int_equal(chmod(target, 0764), 0);
    assert_ok(atc_atomic_file_save(&host.host, link, "newer", 5));
    check_text(target, "newer");
    assert_int_equal(stat(target, &about), 0);
    assert_int_equal(about.st_mode & 0777U, 0764);
    assert_int_equal(lstat(link, &about), 0);
    assert_true(S_ISLNK(about.st_mode));
}

TEST(a_pipe_is_written_directly) {
    const char *path = temp_path("pipe");
    assert_int_equal(mkfifo(path, 0600), 0);
    const int outlet = open(path, O_RDONLY | O_NONBLOCK);
    const float samples[] = {0.25F, -0.5F};
    assert_ok(save(path, format_of(0), samples, 1));
    char bytes[256];
    const ssize_t size = read(outlet, bytes, sizeof bytes);
    assert_int_equal(close(outlet), 0);
    int64_t frames = 0;
    float *back = read_audio(write_bytes("piped.wav", bytes, (size_t)size), &frames, NULL);
    assert_int_equal(frames, 1);
    assert_memory_equal(back, samples, sizeof samples);
    free(back);
}

TEST(a_descriptor_that_leads_to_a_file_is_added_to_and_not_replaced) {
    const char *log = write_text("log", "before ");
    const int descriptor = open(log, O_WRONLY | O_APPEND);
    char name[32];
    (void)snprintf(name, sizeof name, "/dev/fd/%d", descriptor);
    assert_int_equal(symlink(name, temp_path("stdout")), 0);
    assert_ok(atc_atomic_file_save(&host.host, name, "one ", 4));
    assert_ok(atc_atomic_file_save(&host.host, temp_path("stdout"), "two ", 4));
    assert_int_equal(write(descriptor, "after", 5), 5);
    assert_int_equal(close(descriptor), 0);
    check_text(log, "before one two after");
}

TEST(bad_places_are_named) {
    char long_name[5000] = {0};
    memset(long_name, 'a', sizeof long_name - 1);
    assert_int_equal(symlink("loop", temp_path("bad/loop")), 0);
    assert_int_equal(symlink("absent/file", temp_path("bad/dangling")), 0);
    const char *const paths[] = {temp_path("bad/dangling"), temp_path("bad"), temp_path("bad/loop"),
                                 temp_path(long_name)};
    for (size_t i = 0; i < ATC_COUNT(paths); i++) {
        assert_int_equal(atc_atomic_file_save(&host.host, paths[i], "", 0), ATC_IO_ERROR);
        assert_string_equal(host.diagnostics[i].id, "cannot-write");
    }
    assert_string_equal(host.diagnostics[0].remedy, "create its folder first");
    assert_int_equal(count_files("bad"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(audio_comes_back_whole, begin, end),
        cmocka_unit_test_setup_teardown(integers_round_to_nearest_and_clip, begin, end),
        cmocka_unit_test_setup_teardown(bytes_depend_only_on_the_samples, begin, end),
        cmocka_unit_test_setup_teardown(vorbis_quality_sets_the_size, begin, end),
        cmocka_unit_test_setup_teardown(a_wav_past_4_gb_is_rf64, begin, end),
        cmocka_unit_test_setup_teardown(impossible_formats_are_refused, begin, end),
        cmocka_unit_test_setup_teardown(any_allocation_may_fail, begin, end),
        cmocka_unit_test_setup_teardown(a_full_disk_keeps_the_earlier_file, begin, end),
        cmocka_unit_test_setup_teardown(nothing_shows_until_the_commit, begin, end),
        cmocka_unit_test_setup_teardown(permissions_and_links_survive, begin, end),
        cmocka_unit_test_setup_teardown(a_pipe_is_written_directly, begin, end),
        cmocka_unit_test_setup_teardown(
            a_descriptor_that_leads_to_a_file_is_added_to_and_not_replaced, begin, end),
        cmocka_unit_test_setup_teardown(bad_places_are_named, begin, end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
