#include "support/audio.h"

#include "base/maths.h"
#include "base/random.h"
#include "base/util.h"

#include <math.h>
#include <sndfile.h>
#include <stdlib.h>

static float *make_silence(int64_t frames) {
    float *samples = calloc((size_t)frames + 1, 2 * sizeof(float));
    assert_non_null(samples);
    return samples;
}

float *make_noise(int64_t frames, uint64_t seed, double amplitude) {
    float *samples = make_silence(frames);
    for (int64_t i = 0; i < 2 * frames; i++) {
        samples[i] = (float)(amplitude * (2 * atc_random_unit(&seed) - 1));
    }
    return samples;
}

float *make_sine(int64_t frames, int32_t rate, double hertz, double amplitude) {
    float *samples = make_silence(frames);
    for (int64_t i = 0; i < frames; i++) {
        samples[2 * i] = (float)(amplitude * sin(2 * ATC_PI * hertz * (double)i / rate));
        samples[2 * i + 1] = samples[2 * i];
    }
    return samples;
}

const char *write_audio_as(const char *name, const float *samples, int64_t frames, int32_t rate,
                           int32_t channels, int format) {
    const char *path = temp_path(name);
    SF_INFO info = {.samplerate = rate, .channels = channels, .format = format};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    if (file == NULL) {
        fail_msg("cannot write %s: %s", path, sf_strerror(NULL));
    }
    // libvorbis puts a whole write on the stack.
    for (int64_t done = 0; done < frames; done += 4096) {
        const int64_t count = atc_min64(4096, frames - done);
        assert_int_equal(sf_writef_float(file, samples + done * channels, count), count);
    }
    assert_int_equal(sf_close(file), 0);
    return path;
}

const char *write_wav(const char *name, const float *samples, int64_t frames, int32_t rate) {
    return write_audio_as(name, samples, frames, rate, 2, SF_FORMAT_WAV | SF_FORMAT_FLOAT);
}

const char *write_ogg(const char *name, const float *samples, int64_t frames, int32_t rate) {
    return write_audio_as(name, samples, frames, rate, 2, SF_FORMAT_OGG | SF_FORMAT_VORBIS);
}

float *read_audio(const char *path, int64_t *frames, int32_t *rate) {
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    if (file == NULL) {
        fail_msg("cannot read %s: %s", path, sf_strerror(NULL));
    }
    assert_in_range(info.channels, 1, 2);
    assert_in_range(info.frames, 0, INT32_MAX);
    float *samples = make_silence(info.frames);
    *frames = sf_readf_float(file, samples, info.frames);
    assert_int_equal(sf_close(file), 0);
    if (info.channels == 1) {
        for (int64_t i = 2 * *frames - 1; i > 0; i--) {
            samples[i] = samples[i / 2];
        }
    }
    if (rate != NULL) {
        *rate = info.samplerate;
    }
    return samples;
}

double audio_rms(const float *samples, int64_t frames) {
    double energy = 0;
    for (int64_t i = 0; i < 2 * frames; i++) {
        energy += (double)samples[i] * samples[i];
    }
    return frames == 0 ? 0 : sqrt(energy / (double)(2 * frames));
}

double audio_peak(const float *samples, int64_t frames) {
    float peak = 0;
    for (int64_t i = 0; i < 2 * frames; i++) {
        if (isnan(samples[i])) {
            return NAN;
        }
        peak = fmaxf(peak, fabsf(samples[i]));
    }
    return peak;
}

double audio_snr(const float *actual, const float *expected, int64_t frames) {
    double signal = 0;
    double noise = 0;
    for (int64_t i = 0; i < 2 * frames; i++) {
        const double error = (double)actual[i] - expected[i];
        signal += (double)expected[i] * expected[i];
        noise += error * error;
    }
    return noise == 0 ? INFINITY : 10 * log10(signal / noise);
}

size_t leading_zeroes(const char *bytes, size_t size) {
    size_t count = 0;
    while (count < size && bytes[count] == 0) {
        count++;
    }
    return count;
}
