#include "editor/pieces.h"

#include "editor/client.h"
#include "support/audio.h"

#include <math.h>
#include <stdio.h>

#define WIRING                                                                                \
    "'start': 'calm', 'layers': [{'id': 'pad'}, {'id': 'drums'}],"                            \
    "'parameters': [{'name': 'intensity'}, {'name': 'area', 'labels': ['Calm', 'Storm']}],"   \
    "'curves': [{'layer': 'drums', 'parameter': 'intensity', 'points': [[0, -80], [1, 0]]}]," \
    "'transitions': ["                                                                        \
    "{'from': 'calm', 'to': 'storm', 'quantize': 'sectionEnd',"                               \
    " 'when': {'all': [{'parameter': 'area', 'value': 'Storm'}]}},"                           \
    "{'from': 'storm', 'to': 'calm', 'when': {'all': [{'parameter': 'area', 'value': 'Calm'}]}}]"

static const char *name_in(const char *folder, const char *name) {
    static char path[256];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void write_steps(const char *name, int64_t frames, float first, float step) {
    static float samples[2 * 4 * BAR_FRAMES];
    for (int64_t i = 0; i < 2 * frames; i++) {
        const int64_t bar = i / 2 / BAR_FRAMES;
        samples[i] = first + step * (float)bar;
    }
    (void)write_wav(name, samples, frames, EDITOR_RATE);
}

const char *write_stem_piece(const char *folder) {
    write_steps(name_in(folder, "calm.wav"), 4 * BAR_FRAMES, 0.1F, 0.1F);
    write_steps(name_in(folder, "storm.wav"), 4 * BAR_FRAMES, -0.25F, 0);
    write_steps(name_in(folder, "drums.wav"), 4 * BAR_FRAMES, 0.01F, 0);
    write_steps(name_in(folder, "hit.wav"), BAR_FRAMES / 4, 0.5F, 0);
    return write_json(name_in(folder, "theme.mmusic"),
                      "{'tempo': 960, 'sections': ["
                      "{'id': 'calm', 'bars': 4, 'loop': true, 'stems': {'pad': 'calm.wav'}},"
                      "{'id': 'storm', 'bars': 4, 'loop': true, 'stems': {'pad': 'storm.wav', "
                      "'drums': 'drums.wav'}},"
                      "{'id': 'hit', 'kind': 'stinger', 'stems': {'pad': 'hit.wav'}}]," WIRING "}");
}

const char *write_song_piece(const char *folder) {
    return write_json(
        name_in(folder, "theme.msong"),
        "{'tempo': 960, 'tracks': ["
        "{'id': 'lead', 'layer': 'pad', 'instrument': {'builtin': 'fm', 'preset': 'flute'},"
        " 'clips': [{'start': 0, 'length': 34560, 'notes': [{'pitch': 57, 'length': 15000},"
        " {'pitch': 81, 'start': 15360, 'length': 15000}, {'pitch': 93, 'start': 30720}]}]},"
        "{'id': 'keys', 'layer': 'drums', 'instrument': {'builtin': 'fm', 'preset': 'organ'}}],"
        "'adaptive': {'tailSeconds': 0.3, 'sections': ["
        "{'id': 'calm', 'start': 0, 'end': 15360, 'loop': true},"
        "{'id': 'storm', 'start': 15360, 'end': 30720, 'loop': true},"
        "{'id': 'hit', 'kind': 'stinger', 'start': 30720, 'end': 34560}]," WIRING "}}");
}

double level_at(const float *samples, int64_t frames, double hertz) {
    double real = 0;
    double imaginary = 0;
    for (int64_t i = 0; i < frames; i++) {
        const double angle = 2 * M_PI * hertz * (double)i / EDITOR_RATE;
        real += samples[2 * i] * cos(angle);
        imaginary += samples[2 * i] * sin(angle);
    }
    return 2 * hypot(real, imaginary) / (double)frames;
}
