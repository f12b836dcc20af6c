#include "cli/check_output.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/kind.h"
#include "cli/progress.h"

typedef struct check_job {
    atc_piece_request request;
    atc_check_options options;
    bool json, strict;
    atc_progress progress;
} check_job;

static bool show_progress(void *context, const char *section, double fraction) {
    atc_progress *progress = context;
    if (atc_progress_due(progress)) {
        atc_progress_show(progress, "Checking", section, fraction);
    }
    return !atc_interrupted();
}

static atc_status check(check_job *job, atc_findings *findings) {
    const char *path = job->request.path;
    const atc_file_kind *kind = atc_file_kind_of(path);
    if (kind->check == NULL) {
        return ATC_CLI_FAIL(ATC_UNSUPPORTED, path, "check a manifest or a pack",
                            "this kind of file cannot be checked");
    }
    atc_interrupt_catch();
    job->progress = atc_progress_begin();
    job->options.progress = show_progress;
    job->options.context = &job->progress;
    job->request.host = &findings->host;
    const atc_status status = kind->check(&job->request, &job->options, findings);
    atc_progress_end(&job->progress);
    if (status != ATC_OK || findings->cancelled) {
        return ATC_CLI_FAIL(ATC_IO_ERROR, path, "", "the check did not finish: %s",
                            status == ATC_OK ? "interrupted" : atc_status_text(status));
    }
    if (job->json) {
        return atc_print_findings_json(findings);
    }
    atc_print_findings(findings, path);
    return ATC_OK;
}

static int run_check(const atc_command *command, char **arguments) {
    check_job job = {.options = atc_check_options_defaults()};
    const atc_option options[] = {
        {"--json", NULL, "print the result as JSON", .flag = &job.json},
        {"--strict", NULL, "fail on warnings too", .flag = &job.strict},
        {"--max-wait", "SECONDS", "the longest that a rule may wait (default 30)",
         .number = &job.options.longest_wait},
    };
    const atc_syntax syntax = {options, ATC_COUNT(options), .file = &job.request.path};
    int exit_status = ATC_EXIT_OK;
    if (!atc_parse_arguments(command, &syntax, arguments, &exit_status)) {
        return exit_status;
    }
    atc_findings findings;
    if (atc_cpu_from_environment(&job.request.cpu) != ATC_OK ||
        atc_findings_init(&findings, NULL) != ATC_OK) {
        return ATC_EXIT_FAILED;
    }
    const bool passed = check(&job, &findings) == ATC_OK && findings.errors == 0 &&
                        !(job.strict && findings.warnings > 0);
    atc_findings_free(&findings);
    return passed ? ATC_EXIT_OK : ATC_EXIT_FAILED;
}

const atc_command atc_command_check = {
    "check",
    "FILE [--json] [OPTIONS]",
    "Find the faults in a piece: in its rules, and in the sound of every seam.",
    run_check,
};
