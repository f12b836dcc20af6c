// Makes a .mpack of an arrangement or a score.
#ifndef ATC_PACKER_PROJECT_PACKER_H
#define ATC_PACKER_PROJECT_PACKER_H

#include "attacca/arrangement.h"

// Writes the files whole, or reports why not to the project's host and leaves any earlier ones.
// `header_path` is for a C header of names, or null. `bytes` becomes the pack's size.
atc_status atc_pack_project(const atc_project *project, const char *pack_path,
                            const char *header_path, uint64_t *bytes);

#endif
