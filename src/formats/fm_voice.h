// An FM voice as JSON, for songs and arrangement projects alike.
#ifndef ATC_FORMATS_FM_VOICE_H
#define ATC_FORMATS_FM_VOICE_H

#include "attacca/synth.h"
#include "formats/json.h"

// Reads a voice of version 1 to 8. A field that is unknown, newer than the version or out of range
// is refused through the document's status.
atc_fm_voice atc_fm_voice_read(const atc_json *json);

// The same for {a, d, s, r, sr}, which note controls hold too.
atc_fm_envelope atc_fm_envelope_read(const atc_json *json);

// The canonical form, for json_object_put or to hand to a parent; null when memory runs out. It has
// version 7 unless the voice needs 8, and leaves out the optional fields that change nothing.
struct json_object *atc_fm_voice_write(const atc_fm_voice *voice);
struct json_object *atc_fm_envelope_write(const atc_fm_envelope *envelope);

#endif
