// In the library that reads no audio files, every bank is a SoundFont.
#include "sampler/sf2.h"

atc_status atc_bank_open(const char *path, const atc_bank_options *options, atc_bank **bank) {
    return atc_bank_open_as(&atc_sf2_format, path, options, bank);
}
