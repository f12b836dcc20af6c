// Arrangements and scores as a kind of file.
#ifndef ATC_CLI_PROJECT_KIND_H
#define ATC_CLI_PROJECT_KIND_H

#include "cli/kind.h"

extern const atc_file_kind atc_project_kind;

// Whether a file is a pack that holds a project. Says nothing.
bool atc_is_project_pack(const char *path);

atc_status atc_project_describe(const atc_piece_request *request, bool json);
atc_status atc_project_open_offline(const atc_piece_request *request, atc_offline_piece **piece);
atc_status atc_project_open_live(const atc_piece_request *request, atc_live_piece **piece);

// `attacca pack`. `header_path` may be null.
atc_status atc_project_pack_file(const char *path, const char *pack_path, const char *header_path);

#endif
