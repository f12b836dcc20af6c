#include "cli/project_kind.h"

#include "base/host.h"
#include "check/project.h"
#include "cli/bounce.h"
#include "cli/text.h"
#include "pack/container.h"
#include "packer/project_packer.h"

bool atc_is_project_pack(const char *path) {
    atc_host quiet;
    (void)atc_host_resolve(NULL, &quiet);
    quiet.report = NULL;
    atc_reporter reporter = {.host = &quiet};
    atc_pack pack;
    atc_pack_chunk chunk;
    const bool found = atc_pack_open(&pack, (atc_pack_origin){.host = &quiet, .path = path},
                                     &reporter) == ATC_OK &&
                       atc_pack_find(&pack, ATC_PACK_PROJECT, &chunk);
    atc_pack_close(&pack);
    return found;
}

static atc_status check_project(const atc_piece_request *request, const atc_check_options *options,
                                atc_findings *findings) {
    (void)options;
    atc_project *project = NULL;
    atc_status status = atc_project_open(request->path, request->host, &project);
    if (status == ATC_OK) {
        status = atc_check_project(project, findings);
    } else if (status != ATC_OUT_OF_MEMORY && findings->errors > 0) {
        status = findings->status;
    }
    atc_project_close(project);
    return status;
}

atc_status atc_project_pack_file(const char *path, const char *pack_path, const char *header_path) {
    if (atc_same_output(path, pack_path) ||
        (header_path != NULL && atc_same_output(path, header_path))) {
        return ATC_CLI_FAIL(ATC_INVALID_ARGUMENT, path, "choose another output",
                            "this is the project itself, so it is not replaced");
    }
    atc_project *project = NULL;
    uint64_t bytes = 0;
    ATC_TRY(atc_project_open(path, NULL, &project));
    const atc_status status = atc_pack_project(project, pack_path, header_path, &bytes);
    atc_project_close(project);
    if (status == ATC_OK) {
        atc_print_line("%s: %llu bytes", pack_path, (unsigned long long)bytes);
    }
    return status;
}

const atc_file_kind atc_project_kind = {
    .suffixes = (const char *const[]){".opm.json", NULL},
    .describe = atc_project_describe,
    .open_offline = atc_project_open_offline,
    .open_live = atc_project_open_live,
    .check = check_project,
};
