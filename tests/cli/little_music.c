#include "cli/little_music.h"

#include "base/random.h"

#include <sndfile.h>
#include <stdlib.h>

#define STEM "\"bars\": 1, \"stems\": {\"main\": \"stem.wav\"}"

static void write_stem(void) {
    static float samples[2 * (LITTLE_BAR + LITTLE_TAIL)];
    uint64_t random = 1;
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        samples[i] = (float)(0.1 + 0.2 * atc_random_unit(&random));
    }
    SF_INFO info = {.samplerate = 48000, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    SNDFILE *file = sf_open(temp_path("little/stem.wav"), SFM_WRITE, &info);
    assert_non_null(file);
    assert_int_equal(sf_writef_float(file, samples, LITTLE_BAR + LITTLE_TAIL),
                     LITTLE_BAR + LITTLE_TAIL);
    assert_int_equal(sf_close(file), 0);
}

const char *little_music(void) {
    static const char *path;
    if (path != NULL) {
        return path;
    }
    write_stem();
    path = write_text(
        "little/little.mmusic",
        "{\"tempo\": 600, \"parameters\": ["
        " {\"name\": \"level\", \"min\": 0, \"max\": 1, \"default\": 1, \"seekSpeed\": 1},"
        " {\"name\": \"area\", \"kind\": \"labeled\", \"labels\": [\"Field\", \"Deep Cave\"]}],"
        "\"sections\": ["
        " {\"id\": \"a\", \"loop\": true, " STEM "},"
        " {\"id\": \"b\", \"name\": \"Boss \\\"#1\\\" \\\\\", \"loop\": true, " STEM ","
        "  \"markers\": [{\"name\": \"dr\\\"op\\n\\u001b[2J\\u009b\xC3\xA9\", \"beat\": 1}, "
        "{\"name\": \"late on\", \"beat\": 3}]},"
        " {\"id\": \"intro\", \"then\": \"a\", " STEM "},"
        " {\"id\": \"one\", \"then\": \"two\", " STEM "},"
        " {\"id\": \"two\", \"then\": \"three\", " STEM "},"
        " {\"id\": \"three\", \"then\": \"four\", " STEM "},"
        " {\"id\": \"four\", \"then\": \"five\", " STEM "},"
        " {\"id\": \"five\", " STEM "},"
        " {\"id\": \"ping\", \"loop\": true, " STEM "},"
        " {\"id\": \"pong\", \"loop\": true, " STEM "},"
        " {\"id\": \"hit\", \"kind\": \"stinger\", " STEM "}],"
        "\"curves\": [{\"layer\": \"main\", \"target\": \"volume\", \"parameter\": \"level\","
        " \"points\": [[0, -80], [1, 0]]}],"
        "\"transitions\": ["
        " {\"from\": [\"a\"], \"to\": \"b\","
        "  \"when\": {\"all\": [{\"parameter\": \"area\", \"op\": \"==\", \"value\": \"Deep "
        "Cave\"}]}},"
        " {\"from\": [\"ping\"], \"to\": \"pong\","
        "  \"when\": {\"all\": [{\"parameter\": \"level\", \"op\": \">=\", \"value\": 0}]}},"
        " {\"from\": [\"pong\"], \"to\": \"ping\","
        "  \"when\": {\"all\": [{\"parameter\": \"level\", \"op\": \">=\", \"value\": 0}]}}]}");
    return path;
}

decoded_audio decode_audio_file(const char *path) {
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    assert_non_null(file);
    assert_int_equal(info.channels, 2);
    const decoded_audio audio = {calloc((size_t)info.frames + 1, 2 * sizeof(float)), info.frames,
                                 info.samplerate, info.format};
    assert_non_null(audio.samples);
    assert_int_equal(sf_readf_float(file, audio.samples, info.frames), info.frames);
    assert_int_equal(sf_close(file), 0);
    return audio;
}
