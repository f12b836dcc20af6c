// Tells a pack from the text files that may stand in its place.
#ifndef ATC_FORMATS_SIGNATURE_H
#define ATC_FORMATS_SIGNATURE_H

#include "attacca/base.h"

// Whether a file is meant as a pack, by its name or else by its first bytes. An audio file, which
// is neither, is a failure. A failure is reported.
atc_status atc_is_pack(const atc_host *host, const char *path, bool *is_pack);

#endif
