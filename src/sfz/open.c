// Chooses the reader for a bank's file. It lives on this floor because SFZ needs audio files.
#include "sampler/sf2.h"
#include "sfz/sfz.h"

#include <strings.h>

atc_status atc_bank_open(const char *path, const atc_bank_options *options, atc_bank **bank) {
    const char *extension = path == NULL ? NULL : strrchr(path, '.');
    const bool sfz = extension != NULL && strcasecmp(extension, ".sfz") == 0;
    return atc_bank_open_as(sfz ? &atc_sfz_format : &atc_sf2_format, path, options, bank);
}
