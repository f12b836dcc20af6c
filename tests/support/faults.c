#include "support/faults.h"

#include "base/util.h"
#include "support/heap.h"

#include <dlfcn.h>
#include <json-c/json.h>
#include <sndfile.h>

typedef enum fault {
    FAULT_ALLOCATION,
    FAULT_READ,
    FAULT_HEAP,
} fault;

static test_host host;

// json-c's parser does not survive a failed malloc (0.16 overlooks it, and 0.18 leaks), and no
// caller can help that. This stands in front of it, and spares it.
json_object *json_tokener_parse_ex(json_tokener *tokener, const char *text, int size) {
    json_object *(*parse)(json_tokener *, const char *, int) = NULL;
    const bool was_spared = heap_spare(true);
    *(void **)&parse = dlsym(RTLD_NEXT, "json_tokener_parse_ex");
    json_object *root = parse(tokener, text, size);
    (void)heap_spare(was_spared);
    return root;
}

// libsndfile crashes.
SNDFILE *sf_open_virtual(SF_VIRTUAL_IO *sfvirtual, int mode, SF_INFO *sfinfo, void *user_data) {
    SNDFILE *(*open)(SF_VIRTUAL_IO *, int, SF_INFO *, void *) = NULL;
    const bool was_spared = heap_spare(true);
    *(void **)&open = dlsym(RTLD_NEXT, "sf_open_virtual");
    SNDFILE *file = open(sfvirtual, mode, sfinfo, user_data);
    (void)heap_spare(was_spared);
    return file;
}

static bool said(atc_severity severity, const char *id) {
    const int32_t kept = atc_min32(host.diagnostic_count, (int32_t)ATC_COUNT(host.diagnostics));
    for (int32_t i = 0; i < kept; i++) {
        if (host.diagnostics[i].severity == severity &&
            (id == NULL || strcmp(host.diagnostics[i].id, id) == 0)) {
            return true;
        }
    }
    return false;
}

static const char *judge(const fault_trial *trial, fault kind, bool reached, atc_status status) {
    if (host.live_allocations != 0 || host.open_files != 0) {
        return "leaks";
    }
    if (!reached) {
        return status == ATC_OK ? NULL : "was never reached, yet the work fails";
    }
    if (status == ATC_OK) {
        const bool warned = kind != FAULT_ALLOCATION && trial->warning != NULL &&
                            said(ATC_SEVERITY_WARNING, trial->warning);
        const bool silenced = trial->streams && said(ATC_SEVERITY_WARNING, "stem-read-failed");
        return warned || silenced || trial->checks_result ? NULL : "goes unnoticed";
    }
    // A system that has no memory to open a file says no more than that it failed.
    const bool fitting = (status == ATC_OUT_OF_MEMORY && kind != FAULT_READ) ||
                         (status == ATC_IO_ERROR && kind != FAULT_ALLOCATION);
    if (!fitting) {
        return "gives the wrong status";
    }
    return trial->silent || said(ATC_SEVERITY_ERROR, NULL) ? NULL : "gives no diagnostic";
}

// Returns whether the work got as far as the fault.
static bool run_once(const fault_trial *trial, fault kind, int64_t nth) {
    static const char *const names[] = {"allocation", "read", "C library allocation"};
    test_host_init(&host);
    host.fail_allocation = kind == FAULT_ALLOCATION ? nth : 0;
    host.fail_read = kind == FAULT_READ ? nth : 0;
    const int64_t blocks = heap_blocks();
    (void)heap_fail(kind == FAULT_HEAP ? nth : 0);
    const atc_status status = trial->attempt(&host.host, trial->path);
    const bool heap_failed = heap_fail(0);
    const int64_t count = kind == FAULT_READ ? host.reads : host.allocations;
    const bool reached = kind == FAULT_HEAP ? heap_failed : count >= nth;
    const char *wrong = kind == FAULT_HEAP && heap_blocks() > blocks
                            ? "leaks"
                            : judge(trial, kind, reached, status);
    if (wrong != NULL) {
        fail_msg("%s: failing %s %d %s (%s; %s: %s)", trial->path == NULL ? "" : trial->path,
                 names[kind], (int)nth, wrong, atc_status_text(status), host.diagnostics[0].id,
                 host.diagnostics[0].message);
    }
    return reached;
}

static int64_t run_all(const fault_trial *trial, fault kind) {
    int64_t nth = 1;
    while (run_once(trial, kind, nth)) {
        nth++;
    }
    return nth - 1;
}

void run_fault_trial(fault_trial trial) {
    assert_true(run_all(&trial, FAULT_ALLOCATION) > 0);
    (void)run_all(&trial, FAULT_READ);
    if (trial.heap && heap_can_fail()) {
        assert_true(run_all(&trial, FAULT_HEAP) > 0);
    }
}
