#include "fuzz.h"

#include "audiofile/stems.h"

int main(void) {
    static const int formats[] = {FORMAT_WAV, FORMAT_AIFF, FORMAT_MP3,
                                  SF_FORMAT_RF64 | SF_FORMAT_PCM_16};
    static const float silence[2 * 16];
    for (size_t i = 0; i < ATC_COUNT(formats); i++) {
        size_t size = 0;
        char *bytes = read_bytes(write_audio_as("audio", silence, 16, 48000, 2, formats[i]), &size);
        fuzz_write_seed(bytes, size);
        free(bytes);
    }
    static const char tagged[] = "ID3\4\0\0\0\0\0\2..\xFF\xFB\x90\xC0";
    static const char odd[] = "RF64\xFF\xFF\xFF\xFFWAVEbext\3\0\0\0abc\0data\0\0\0";
    fuzz_write_seed(tagged, sizeof tagged);
    fuzz_write_seed(odd, sizeof odd);
    return 0;
}
