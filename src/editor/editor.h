// All that `attacca edit` holds. It belongs to the main thread, but for what is marked.
#ifndef ATC_EDITOR_EDITOR_H
#define ATC_EDITOR_EDITOR_H

#include "cli/plugin_catalog.h"
#include "editor/audition.h"
#include "editor/call.h"
#include "editor/events.h"
#include "editor/games.h"
#include "editor/jobs.h"
#include "editor/output.h"
#include "editor/plugins.h"
#include "editor/recording.h"
#include "editor/work.h"

#define ATC_EDITOR_PROTOCOL 1
#define ATC_MILLISECONDS(count) ((int64_t)(count)*1000000)

struct atc_editor {
    // Any thread.
    atc_folders *folders;
    atc_host quiet; // like the next two, it reads within the folders only
    atc_cpu cpu;
    struct atc_waveform *waveforms; // the errands'

    atc_host answering; // reports to `call`
    atc_host noticing;  // reports to the pages
    atc_call *call;     // that is running, or null
    uint64_t noticed[16];
    size_t notice_count;

    atc_events events;
    atc_editor_output output;
    atc_work work;
    atc_audition audition;
    atc_recording recording;
    atc_plugin_watch plugins;
    atc_games games;
    atc_job job;

    // What the pages were last told.
    struct {
        struct json_object *document, *problems, *now, *rules, *games, *job;
    } told;
    int64_t next_frame, next_look;
    int64_t command_frame; // of the output, from which `now` shows the last command
};

// The folders outlive it. Null when memory runs out.
atc_editor *atc_editor_create(atc_folders *folders, atc_cpu cpu);

// Unsaved work is kept for recovery.
void atc_editor_destroy(atc_editor *editor);

// Does what is due. Returns the milliseconds that may pass before the next call.
int32_t atc_editor_tick(atc_editor *editor);

// The `state` event.
struct json_object *atc_editor_state(atc_editor *editor);

static inline atc_rack_options atc_editor_rack(atc_editor *editor, const atc_host *host) {
    return (atc_rack_options){host, editor->cpu, atc_cli_plugin_provider()};
}

// now.c
struct json_object *atc_now_describe(atc_editor *editor);

// rule_states.c: the `rules` event, for a `now`.
struct json_object *atc_rules_describe(const atc_editor *editor, struct json_object *now);

// peaks.c
void atc_waveforms_free(atc_editor *editor);

#endif
