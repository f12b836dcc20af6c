// SHA-256 of what banks and audio files hold.
#ifndef ATC_BAKE_FILE_HASHES_H
#define ATC_BAKE_FILE_HASHES_H

#include "bake/bake.h"

#include <nettle/sha2.h>

// These add to `hash`. A file that cannot be read is reported.
atc_status atc_hash_file(atc_file_hashes *hashes, const char *path, atc_reporter *reporter,
                         struct sha256_ctx *hash);

// With every file that it names, as an SFZ file does its samples.
atc_status atc_hash_bank(atc_file_hashes *hashes, const char *path, atc_reporter *reporter,
                         struct sha256_ctx *hash);

#endif
