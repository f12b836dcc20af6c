// Makes folders of stems, imports them, and plays the result.
#ifndef ATC_TESTS_IMPORT_FOLDER_H
#define ATC_TESTS_IMPORT_FOLDER_H

#include "import/import.h"
#include "support/audio.h"
#include "support/program.h"

enum {
    STEM_RATE = 8000,
    STEM_BAR = 16000, // frames, at 120 BPM in 4/4
};

// Later calls work in this new, empty folder.
const char *begin_folder(void);
const char *in_folder(const char *name);

// A float WAV that holds `level` throughout. Returns its path.
const char *add_stem(const char *name, int64_t frames, float level);

// A new folder of files that last one bar at 960 BPM. Names are parted by `|`.
void make_folder(const char *names);

// Appends a chunk of little-endian words to a WAV file.
void add_chunk(const char *path, const char *id, const uint32_t *words, size_t count);
void add_smpl(const char *path, uint32_t first, uint32_t last);

// These use the folder, `music.mmusic` in it, and this host, which is reset first. A result
// lives until the next import.
extern test_host import_host;
atc_import *try_import(atc_import_options options); // writes nothing; null on failure
atc_import *import_and_save(atc_import_options options);
const test_diagnostic *import_fails(atc_import_options options, const char *id);

// "section(layer,layer) >transition(layer) !stinger(layer)", valid until the next call.
const char *outline_of(const atc_import *import);

// The manifest as it is on disk, valid until the next call.
const char *manifest_text(void);

// Replaces the first `from` in it, which must be there.
void edit_manifest(const char *from, const char *to);

// Renders the manifest under a script.
const float *play_manifest(const char *script, int64_t frames);

#define assert_level(samples, frame, level) assert_near((samples)[2 * (frame)], (level), 1e-4)

#endif
