// Makes a .mpack of a piece of music. The same input gives the same bytes, wherever its files lie.
#ifndef ATC_PACKER_PACKER_H
#define ATC_PACKER_PACKER_H

#include "attacca/definition.h"
#include "audiowrite/writer.h"
#include "pack/layout.h"

// Other content, which atc_pack_load finds by its tag and music passes over.
typedef struct atc_pack_extra {
    const char *tag; // four letters
    atc_pack_bytes bytes;
} atc_pack_extra;

typedef struct atc_pack_request {
    const atc_host *host; // null for the defaults; inputs are read through it
    atc_cpu cpu;
    const char *manifest_path;
    const atc_music_def *def; // instead of a manifest
    const char *pack_path;
    const char *header_path; // for a C header of names, or null

    // What becomes of stems other than Vorbis at the music's rate, which go in as they are.
    bool pcm;      // kept without loss, instead of encoded
    float quality; // of Vorbis, from -1 to 10

    const atc_pack_extra *extras;
    int32_t extra_count;

    // Optional. Called often, and last before any file takes its name. A result other than ATC_OK
    // stops the work and is returned, with nothing reported.
    void *progress_context;
    atc_status (*progress)(void *context, const char *stem, double fraction);
} atc_pack_request;

static inline atc_pack_request atc_pack_request_defaults(void) {
    return (atc_pack_request){.quality = ATC_DEFAULT_VORBIS_QUALITY};
}

typedef struct atc_pack_tally {
    int32_t stems;
    int64_t frames;
    uint64_t bytes;
} atc_pack_tally;

typedef struct atc_pack_report {
    uint64_t bytes;
    int32_t sample_rate;
    atc_pack_tally copied, encoded, pcm;
    int32_t duplicates; // further stems with the same audio as one of those, which take no room
} atc_pack_report;

// Writes the files whole, or reports why not and leaves any earlier ones. Music that would lose
// something is refused: a stem that does not open, or parts of a newer manifest format. `report`
// may be null.
atc_status atc_pack_music(const atc_pack_request *request, atc_pack_report *report);

#endif
