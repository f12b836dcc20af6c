#include "audiofile/reader.h"
#include "audiofile/stems.h"
#include "base/maths.h"
#include "base/random.h"

#include <dirent.h>
#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static const int every_format[] = {FORMAT_WAV,    FORMAT_AIFF, FORMAT_FLAC,
                                   FORMAT_VORBIS, FORMAT_OPUS, FORMAT_MP3};

// A rising tone never repeats, so any shift shows. Noise in its first half varies the bit rate.
static float *make_sweep(int64_t frames) {
    float *samples = make_noise(frames, 1, 0.01);
    for (int64_t i = 0; i < 2 * frames; i++) {
        const int64_t frame = i / 2;
        const double turn = (double)frame / (double)frames;
        samples[i] = (i < frames ? samples[i] : 0) +
                     (float)(0.4 * sin((double)frame * (0.1 + 0.2 * turn) + (double)(i % 2)));
    }
    return samples;
}

static const char *write_sweep(int64_t frames, int32_t rate, int format) {
    float *sweep = make_sweep(frames);
    const char *path = write_audio_as("sweep", sweep, frames, rate, 2, format);
    free(sweep);
    return path;
}

// A file, loaded whole by the reader.
typedef struct loaded {
    test_host host;
    atc_audiofile_info info;
    float *samples;
} loaded;

static void load(loaded *file, const char *path) {
    char why[256] = "";
    test_host_init(&file->host);
    if (atc_audiofile_load(&file->host.host, path, &file->info, &file->samples, why) != ATC_OK) {
        fail_msg("cannot load %s: %s", path, why);
    }
}

static void unload(loaded *file) {
    atc_release(&file->host.host, file->samples);
    assert_int_equal(file->host.live_allocations, 0);
    assert_int_equal(file->host.open_files, 0);
}

// Each of these files is a square wave with a period of 8 frames, at a level set by its encoding.
static void check_square_wave(const char *path, const atc_source *source) {
    static const double levels[][2] = {{-40 / 128.0, 39 / 128.0},
                                       {-1e4 / 0x1p15, 1e4 / 0x1p15},
                                       {-1e6 / 0x1p23, 1e6 / 0x1p23},
                                       {-1e9 / 0x1p31, 1e9 / 0x1p31},
                                       {-0.5, 0.5}};
    size_t size = 0;
    unsigned char *bytes = (unsigned char *)read_bytes(path, &size);
    size_t chunk = 12;
    while (chunk + 24 < size && memcmp(bytes + chunk, "fmt ", 4) != 0) {
        chunk++;
    }
    const double *level = levels[strstr(path, "float_") != NULL ? 4 : bytes[chunk + 22] / 8 - 1];
    assert_int_equal(source->file_channels, bytes[chunk + 10]);
    free(bytes);

    const bool odd = strstr(path, "8_44100_with_padding") || strstr(path, "chunk_has_padding");
    assert_int_equal(source->frames, strstr(path, "no_samples") ? 0 : 2240 + odd);
    float *samples = shelf_read(source);
    for (int64_t i = 0; i < 2 * source->frames; i++) {
        assert_near(samples[i], (float)level[i / 8 % 2], 0);
    }
    free(samples);
}

TEST(public_wav_files_load_or_give_their_channel_count) {
    DIR *folder = opendir(data_path("wav"));
    assert_non_null(folder);
    stem_shelf shelf;
    shelf_begin(&shelf);
    int files = 0;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        if (strstr(entry->d_name, ".wav") == NULL) {
            continue;
        }
        char name[300];
        (void)snprintf(name, sizeof name, "wav/%s", entry->d_name);
        const char *path = data_path(name);
        const bool three = strstr(name, "tri_") != NULL;
        if (three || strstr(name, "extensible_20_") != NULL) {
            const atc_source *source = NULL;
            assert_int_equal(shelf_try(&shelf, path, 0, &source), ATC_UNSUPPORTED);
            assert_non_null(strstr(shelf.why, three ? "has 3 channels" : "has 20 channels"));
        } else {
            check_square_wave(path, shelf_open(&shelf, path, 0));
        }
        files++;
    }
    assert_int_equal(closedir(folder), 0);
    assert_in_range(files, 70, 1000);
    assert_int_equal(shelf.host.diagnostic_count, 0);
    shelf_end(&shelf);
}

// Copies a WAV or RF64 file with a chunk of 3 bytes put in front of the chunk `before`, or last.
static const char *add_odd_chunk(const char *path, const char *before) {
    static const char chunk[12] = {'n', 'o', 't', 'e', 3, 0, 0, 0, 'a', 'b', 'c', 0};
    size_t size = 0;
    char *bytes = read_bytes(path, &size);
    char *longer = malloc(size + sizeof chunk);
    assert_non_null(longer);
    size_t at = 12;
    while (at < size && (before == NULL || memcmp(bytes + at, before, 4) != 0)) {
        at++;
    }
    memcpy(longer, bytes, at);
    memcpy(longer + at, chunk, sizeof chunk);
    memcpy(longer + at + sizeof chunk, bytes + at, size - at);
    const uint32_t riff_size = (uint32_t)(size + sizeof chunk - 8);
    memcpy(longer + (bytes[1] == 'F' ? 20 : 4), &riff_size, sizeof riff_size);
    const char *copy = write_bytes("odd.wav", longer, size + sizeof chunk);
    free(longer);
    free(bytes);
    return copy;
}

TEST(every_kind_of_wav_gives_one_signal) {
    static const int containers[] = {SF_FORMAT_WAV, SF_FORMAT_WAVEX, SF_FORMAT_RF64};
    static const int encodings[] = {SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32,
                                    SF_FORMAT_FLOAT, SF_FORMAT_DOUBLE};
    static const char *const places[] = {"fmt ", "data", NULL};
    enum {
        FRAMES = 301
    };
    short values[2 * FRAMES];
    float expected[2 * FRAMES];
    uint64_t seed = 2;
    for (size_t i = 0; i < ATC_COUNT(values); i++) {
        values[i] = (short)atc_random_next(&seed);
        expected[i] = (float)values[i] / 32768;
    }
    for (size_t kind = 0; kind < ATC_COUNT(containers) * ATC_COUNT(encodings); kind++) {
        const char *path = temp_path("plain.wav");
        SF_INFO info = {.samplerate = 48000,
                        .channels = 2,
                        .format = containers[kind % 3] | encodings[kind / 3]};
        SNDFILE *out = sf_open(path, SFM_WRITE, &info);
        (void)sf_command(out, SFC_SET_SCALE_INT_FLOAT_WRITE, NULL, SF_TRUE);
        assert_int_equal(sf_writef_short(out, values, FRAMES), FRAMES);
        assert_int_equal(sf_close(out), 0);
        for (size_t place = 0; place <= ATC_COUNT(places); place++) {
            loaded file;
            load(&file, place == 0 ? path : add_odd_chunk(path, places[place - 1]));
            assert_int_equal(file.info.frames, FRAMES);
            assert_false(file.info.truncated);
            assert_memory_equal(file.samples, expected, sizeof expected);
            unload(&file);
        }
    }
}

TEST(only_samples_that_are_not_finite_become_zero) {
    const float mono[] = {NAN, 3.5F, INFINITY, -INFINITY, -FLT_MIN / 2};
    const float expected[] = {0, 0, 3.5F, 3.5F, 0, 0, 0, 0, mono[4], mono[4]};
    loaded file;
    load(&file, write_audio_as("odd", mono, 5, 48000, 1, SF_FORMAT_WAV | SF_FORMAT_FLOAT));
    assert_memory_equal(file.samples, expected, sizeof expected);
    unload(&file);
}

TEST(vorbis_has_exactly_its_length) {
    static const int64_t lengths[] = {1, 255, 1025, 44101};
    for (size_t i = 0; i < ATC_COUNT(lengths); i++) {
        loaded file;
        load(&file, write_sweep(lengths[i], 44100, FORMAT_VORBIS));
        assert_int_equal(file.info.frames, lengths[i]);
        assert_true(audio_rms(file.samples + 2 * (lengths[i] - 1), 1) > 0);
        unload(&file);
    }
}

TEST(every_format_keeps_length_and_offset) {
    enum {
        FRAMES = 20011
    };
    float *sweep = make_sweep(FRAMES);
    for (size_t i = 0; i < ATC_COUNT(every_format); i++) {
        loaded file;
        load(&file, write_sweep(FRAMES, 48000, every_format[i]));
        assert_int_equal(file.info.frames, FRAMES);
        assert_false(file.info.unknown_padding || file.info.truncated);
        // One frame early or late would leave 10 dB.
        assert_true(audio_snr(file.samples, sweep, FRAMES) > 18);
        // A read for each buffer, and a few for the headers and the end.
        assert_in_range(file.host.reads, 2, 16);
        unload(&file);
    }
    free(sweep);
}

TEST(an_mp3_warns_only_without_its_tag) {
    enum {
        FRAMES = 60000,
        TAG_FRAME_BYTES = 384,
        ID3_BYTES = 10 + 130,
    };
    size_t size = 0;
    char *bytes = read_bytes(write_sweep(FRAMES, 48000, FORMAT_MP3), &size);
    assert_int_equal((unsigned char)bytes[TAG_FRAME_BYTES], 0xFF);
    char *titled = calloc(size + ID3_BYTES, 1);
    assert_non_null(titled);
    memcpy(titled, (const char[]){'I', 'D', '3', 3, 0, 0, 0, 0, 1, 2}, 10);
    memcpy(titled + ID3_BYTES, bytes, size);

    stem_shelf shelf;
    shelf_begin(&shelf);
    const atc_source *source =
        shelf_open(&shelf, write_bytes("a.mp3", titled, size + ID3_BYTES), 0);
    assert_int_equal(source->frames, FRAMES);
    assert_int_equal(shelf.host.diagnostic_count, 0);

    // A length guessed from the first frame's bit rate would lose the end.
    source = shelf_open(
        &shelf, write_bytes("bare.mp3", bytes + TAG_FRAME_BYTES, size - TAG_FRAME_BYTES), 0);
    assert_non_null(strstr(expect_diagnostic(&shelf.host, "unknown-padding")->message, "bare.mp3"));
    assert_in_range(source->frames, FRAMES + 1105, FRAMES + 3 * 1152);
    float *samples = shelf_read(source);
    float *sweep = make_sweep(FRAMES);
    assert_true(audio_snr(samples + 2 * 1105, sweep, FRAMES) > 18);
    shelf_end(&shelf);
    free(sweep);
    free(samples);
    free(titled);
    free(bytes);
}

TEST(a_truncated_file_keeps_what_it_has) {
    enum {
        FRAMES = 80000
    };
    for (size_t i = 0; i < ATC_COUNT(every_format); i++) {
        const char *path = write_sweep(FRAMES, 16000, every_format[i]);
        size_t size = 0;
        char *bytes = read_bytes(path, &size);
        const char *cut_path = write_bytes("cut", bytes, size * 4 / 5);
        free(bytes);
        loaded whole;
        loaded cut;
        load(&whole, path);
        load(&cut, cut_path);
        assert_true(cut.info.truncated);
        assert_in_range(cut.info.frames, FRAMES / 4, FRAMES - 1);
        assert_memory_equal(cut.samples, whole.samples, (size_t)cut.info.frames * 8);
        unload(&whole);
        unload(&cut);

        stem_shelf shelf;
        shelf_begin(&shelf);
        (void)shelf_open(&shelf, cut_path, 48000);
        (void)expect_diagnostic(&shelf.host, "truncated-audio");
        shelf_end(&shelf);
    }
}

TEST(a_tag_in_front_and_a_header_that_was_never_finished_lose_no_frame) {
    enum {
        FRAMES = 5000,
        TAG_BYTES = 30
    };
    static const struct {
        int format;
        bool tagged, unfinished;
    } cases[] = {{FORMAT_WAV, true, false},
                 {FORMAT_AIFF, true, false},
                 {FORMAT_FLAC, true, false},
                 {FORMAT_WAV, false, true},
                 {FORMAT_WAV, true, true}};
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        const char *path = write_sweep(FRAMES, 16000, cases[i].format);
        size_t size = 0;
        char *bytes = read_bytes(path, &size);
        if (cases[i].unfinished) {
            assert_memory_equal(bytes + 36, "data", 4);
            memset(bytes + 4, 0, 4);
            memset(bytes + 40, 0, 4);
        }
        char saved[TAG_BYTES + 8 * FRAMES] = {'I', 'D', '3', 3, [9] = TAG_BYTES - 10};
        const size_t start = cases[i].tagged ? TAG_BYTES : 0;
        memcpy(saved + start, bytes, size);
        free(bytes);
        loaded clean;
        loaded odd;
        load(&clean, path);
        load(&odd, write_bytes("odd", saved, start + size));
        assert_false(odd.info.truncated);
        assert_int_equal(odd.info.frames, FRAMES);
        assert_memory_equal(odd.samples, clean.samples, sizeof(float[2 * FRAMES]));
        unload(&clean);
        unload(&odd);
    }
}

TEST(files_that_cannot_play_say_why) {
    const float silence[2] = {0};
    const struct {
        const char *path;
        atc_status status;
        const char *why;
    } cases[] = {
        {temp_path("absent.wav"), ATC_NOT_FOUND, ""},
        {write_text("empty.wav", ""), ATC_INVALID_DATA, "not a WAV"},
        {write_text("text.wav", "version https://git-lfs\n"), ATC_INVALID_DATA, "not a WAV"},
        {write_text("stub.wav", "RIFF1234WAVEfmt "), ATC_INVALID_DATA, "damaged"},
        {write_wav("slow.wav", silence, 1, 4000), ATC_LIMIT_EXCEEDED, "4000 Hz"},
        {write_sweep(100, 4000, FORMAT_VORBIS), ATC_LIMIT_EXCEEDED, "4000 Hz"},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        stem_shelf shelf;
        shelf_begin(&shelf);
        const atc_source *source = NULL;
        assert_int_equal(shelf_try(&shelf, cases[i].path, 48000, &source), cases[i].status);
        assert_non_null(strstr(shelf.why, cases[i].why));
        shelf_end(&shelf);
    }
}

TEST(a_file_that_changes_after_loading_is_refused) {
    const float frame[6] = {0};
    stem_shelf shelf;
    shelf_begin(&shelf);
    const atc_source *source = shelf_open(&shelf, write_wav("changing", frame, 1, 48000), 0);
    (void)write_audio_as("changing", frame, 1, 48000, 6, FORMAT_WAV);
    void *reader = NULL;
    assert_int_equal(source->ops->open_reader(source, &reader), ATC_INVALID_DATA);
    shelf_end(&shelf);
}

static void check_page(const atc_source *source, void *reader, int32_t page, const float *all) {
    float samples[2 * ATC_PCM_PAGE_FRAMES];
    assert_ok(source->ops->read_page(source, reader, page, false, samples));
    assert_memory_equal(samples, all + 2 * atc_source_page_start(source, page), sizeof samples);
}

TEST(a_page_does_not_depend_on_earlier_ones) {
    for (size_t i = 0; i < ATC_COUNT(every_format); i++) {
        stem_shelf shelf;
        shelf_begin(&shelf);
        const char *path = write_sweep(30000, 48000, every_format[i]);
        for (int32_t rate = 44100; rate <= 48000; rate += 3900) {
            const atc_source *source = shelf_open(&shelf, path, rate);
            if (source->kind != ATC_SOURCE_PCM) {
                continue;
            }
            float *all = shelf_read(source);
            const int32_t last = source->page_count - 1;
            const int32_t order[] = {last, 0, 0, 2, 3, 9, 8, 1, last - 1, last, 5};
            void *reader = NULL;
            assert_ok(source->ops->open_reader(source, &reader));
            for (size_t step = 0; step < ATC_COUNT(order); step++) {
                check_page(source, reader, order[step], all);
            }
            source->ops->close_reader(source, reader);
            free(all);
        }
        shelf_end(&shelf);
    }
}

TEST(only_a_hurried_long_jump_is_approximate) {
    static const int lossy[] = {FORMAT_VORBIS, FORMAT_OPUS, FORMAT_MP3};
    enum {
        RATE = 8000,
        FRAMES = 14 * RATE,
        SPAN = 500,
    };
    const struct {
        int64_t frame;
        bool hurry, approximate;
    } steps[] = {{9 * RATE, true, false},       {0, true, false},
                 {11 * RATE, true, true},       {11 * RATE + SPAN, true, true},
                 {12 * RATE, false, false},     {11 * RATE + 77, true, true},
                 {FRAMES - SPAN, false, false}, {FRAMES - SPAN, true, true}};
    for (size_t i = 0; i < ATC_COUNT(lossy); i++) {
        const char *path = write_sweep(FRAMES, RATE, lossy[i]);
        loaded whole;
        load(&whole, path);
        atc_audiofile *file = NULL;
        assert_ok(atc_audiofile_open(&whole.host.host, path, &whole.info, &file));
        for (size_t step = 0; step < ATC_COUNT(steps); step++) {
            float samples[2 * SPAN];
            assert_ok(
                atc_audiofile_read(file, steps[step].frame, SPAN, steps[step].hurry, samples));
            const bool approximate = steps[step].approximate && lossy[i] != FORMAT_VORBIS;
            const double snr = audio_snr(samples, whole.samples + 2 * steps[step].frame, SPAN);
            if (approximate ? snr < 40 : !isinf(snr)) {
                fail_msg("format %zu, step %zu: %g dB", i, step, snr);
            }
        }
        atc_audiofile_close(file);
        unload(&whole);
    }
}

TEST(conversion_is_accurate_and_aligned) {
    static const struct {
        int32_t from, to;
        int64_t frames, converted;
        double hertz;
    } cases[] = {
        {44100, 48000, 10000, 10884, 19000}, {48000, 44100, 10000, 9188, 19000},
        {96000, 48000, 20001, 10001, 10000}, {8000, 192000, 1000, 24000, 1000},
        {192000, 8000, 120011, 5000, 1000},
    };
    stem_shelf shelf;
    shelf_begin(&shelf);
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        float *sine = make_sine(cases[i].frames, cases[i].from, cases[i].hertz, 0.5);
        const atc_source *source = shelf_open(
            &shelf, write_wav("sine", sine, cases[i].frames, cases[i].from), cases[i].to);
        assert_int_equal(source->frames, cases[i].converted);
        assert_int_equal(source->file_rate, cases[i].from);
        float *actual = shelf_read(source);
        float *expected = make_sine(source->frames, cases[i].to, cases[i].hertz, 0.5);
        // The tone's abrupt ends ring.
        const int64_t margin = source->frames / 6;
        assert_true(audio_snr(actual + 2 * margin, expected + 2 * margin, 4 * margin) > 100);
        assert_true(audio_snr(actual, expected, source->frames) > 30);
        free(expected);
        free(actual);
        free(sine);
    }
    shelf_end(&shelf);
}

TEST(damaged_or_chained_vorbis_at_another_rate_stays_in_time) {
    enum {
        FRAMES = 120000,
        CONVERTED = 2 * FRAMES,
        EDGE = CONVERTED / 10,
    };
    const char *path = write_sweep(FRAMES, 24000, FORMAT_VORBIS);
    size_t size = 0;
    char *bytes = read_bytes(path, &size);
    char *twice = malloc(2 * size);
    assert_non_null(twice);
    memcpy(twice, bytes, size);
    memcpy(twice + size, bytes, size);
    memset(bytes + size / 2, 0, 20);
    stem_shelf shelf;
    shelf_begin(&shelf);
    float *whole = shelf_read(shelf_open(&shelf, path, 48000));

    const atc_source *source = shelf_open(&shelf, write_bytes("damaged", bytes, size), 48000);
    (void)expect_diagnostic(&shelf.host, "damaged-audio");
    assert_int_equal(source->frames, CONVERTED);
    float *damaged = shelf_read(source);
    assert_memory_equal(damaged, whole, sizeof(float[2 * EDGE]));
    assert_memory_equal(damaged + 2 * (CONVERTED - EDGE), whole + 2 * (CONVERTED - EDGE),
                        sizeof(float[2 * EDGE]));

    source = shelf_open(&shelf, write_bytes("chained", twice, 2 * size), 48000);
    assert_int_equal(source->frames, 2 * CONVERTED);
    float *chained = shelf_read(source);
    assert_memory_equal(chained + 2 * (CONVERTED + EDGE), whole + 2 * EDGE,
                        sizeof(float[2 * EDGE]));
    shelf_end(&shelf);
    free(chained);
    free(damaged);
    free(whole);
    free(twice);
    free(bytes);
}

TEST(stems_at_one_rate_share_a_resampler) {
    const char *path = write_sweep(100, 44100, FORMAT_WAV);
    stem_shelf shelf;
    shelf_begin(&shelf);
    (void)shelf_open(&shelf, path, 48000);
    const size_t bytes = shelf.music->arena.bytes;
    (void)shelf_open(&shelf, path, 48000);
    assert_int_equal(shelf.music->arena.bytes, bytes);
    shelf_end(&shelf);
}

// Whatever succeeds must be right.
static atc_status open_and_compare(stem_shelf *shelf, const char *path, const float *expected) {
    const atc_source *source = NULL;
    void *reader = NULL;
    ATC_TRY(shelf_try(shelf, path, 32000, &source));
    ATC_TRY(source->ops->open_reader(source, &reader));
    atc_status status = ATC_OK;
    for (int32_t page = source->page_count - 1; page >= 0 && status == ATC_OK; page -= 4) {
        float samples[2 * ATC_PCM_PAGE_FRAMES];
        status = source->ops->read_page(source, reader, page, false, samples);
        if (status == ATC_OK) {
            assert_memory_equal(samples, expected + 2 * atc_source_page_start(source, page),
                                sizeof samples);
        }
    }
    source->ops->close_reader(source, reader);
    return status;
}

static void fail_each_in_turn(const char *path, const float *expected, bool reads) {
    bool reached = true;
    for (int64_t nth = 1; reached; nth++) {
        stem_shelf shelf;
        shelf_begin(&shelf);
        _Atomic int64_t *count = reads ? &shelf.host.reads : &shelf.host.allocations;
        const int64_t failing = *count + nth;
        *(reads ? &shelf.host.fail_read : &shelf.host.fail_allocation) = failing;
        const atc_status status = open_and_compare(&shelf, path, expected);
        reached = *count >= failing;
        const atc_status failure = reads ? ATC_IO_ERROR : ATC_OUT_OF_MEMORY;
        assert_int_equal(status, reached ? failure : ATC_OK);
        shelf_end(&shelf);
    }
}

TEST(any_read_or_allocation_may_fail) {
    for (size_t i = 0; i < ATC_COUNT(every_format); i++) {
        const char *path = write_sweep(24000, 48000, every_format[i]);
        stem_shelf shelf;
        shelf_begin(&shelf);
        float *expected = shelf_read(shelf_open(&shelf, path, 32000));
        shelf_end(&shelf);
        fail_each_in_turn(path, expected, true);
        fail_each_in_turn(path, expected, false);
        free(expected);
    }
}

typedef struct prober {
    const char *path, *why;
    int wrong;
} prober;

static void *probe_often(void *context) {
    prober *self = context;
    test_host host;
    test_host_init(&host);
    for (int i = 0; i < 300; i++) {
        atc_audiofile_info info;
        char why[256] = "fine";
        (void)atc_audiofile_probe(&host.host, self->path, &info, why);
        self->wrong += strstr(why, self->why) == NULL;
    }
    return NULL;
}

TEST(threads_keep_their_own_errors) {
    prober probers[] = {{write_sweep(10, 48000, FORMAT_WAV), "fine", 0},
                        {write_text("text", "these are not samples"), "not a WAV", 0},
                        {write_text("stub", "RIFF1234WAVEfmt "), "damaged", 0}};
    pthread_t threads[ATC_COUNT(probers)];
    for (size_t i = 0; i < ATC_COUNT(probers); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, probe_often, &probers[i]), 0);
    }
    for (size_t i = 0; i < ATC_COUNT(probers); i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    assert_int_equal(probers[0].wrong + probers[1].wrong + probers[2].wrong, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(public_wav_files_load_or_give_their_channel_count),
        cmocka_unit_test(every_kind_of_wav_gives_one_signal),
        cmocka_unit_test(only_samples_that_are_not_finite_become_zero),
        cmocka_unit_test(vorbis_has_exactly_its_length),
        cmocka_unit_test(every_format_keeps_length_and_offset),
        cmocka_unit_test(an_mp3_warns_only_without_its_tag),
        cmocka_unit_test(a_truncated_file_keeps_what_it_has),
        cmocka_unit_test(a_tag_in_front_and_a_header_that_was_never_finished_lose_no_frame),
        cmocka_unit_test(files_that_cannot_play_say_why),
        cmocka_unit_test(a_file_that_changes_after_loading_is_refused),
        cmocka_unit_test(a_page_does_not_depend_on_earlier_ones),
        cmocka_unit_test(only_a_hurried_long_jump_is_approximate),
        cmocka_unit_test(conversion_is_accurate_and_aligned),
        cmocka_unit_test(damaged_or_chained_vorbis_at_another_rate_stays_in_time),
        cmocka_unit_test(stems_at_one_rate_share_a_resampler),
        cmocka_unit_test(any_read_or_allocation_may_fail),
        cmocka_unit_test(threads_keep_their_own_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
