// A C header with a macro for each name in a piece of music, so that a misspelling fails to
// compile.
#ifndef ATC_PACKER_NAME_HEADER_H
#define ATC_PACKER_NAME_HEADER_H

#include "attacca/arrangement.h"
#include "audiowrite/atomic_file.h"
#include "plan/music.h"

// The macros' prefix comes from the last part of `path`.
atc_status atc_write_name_header(atc_atomic_file *file, const char *path, const atc_music *music);
atc_status atc_write_project_header(atc_atomic_file *file, const char *path,
                                    const atc_project *project);

#endif
