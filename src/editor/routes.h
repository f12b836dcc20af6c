// What answers each route. docs/editor-api.md says what they take and give.
#ifndef ATC_EDITOR_ROUTES_H
#define ATC_EDITOR_ROUTES_H

#include "editor/call.h"

// editor.c
atc_status atc_route_state(atc_call *call);

// start.c
atc_status atc_route_files(atc_call *call);
atc_status atc_route_new(atc_call *call);
atc_status atc_route_demo(atc_call *call);
atc_status atc_route_open(atc_call *call);
atc_status atc_route_import(atc_call *call);
atc_status atc_route_close(atc_call *call);
atc_status atc_route_revert(atc_call *call);

// edits.c
atc_status atc_route_edit(atc_call *call);
atc_status atc_route_undo(atc_call *call);
atc_status atc_route_redo(atc_call *call);
atc_status atc_route_keep(atc_call *call);

// saving.c
atc_status atc_route_save(atc_call *call);
atc_status atc_route_recover(atc_call *call);

// review.c
atc_status atc_route_layout(atc_call *call);

// commands.c
atc_status atc_route_command(atc_call *call);

// jobs.c
atc_status atc_route_job(atc_call *call);
atc_status atc_route_cancel(atc_call *call);

// peaks.c
atc_status atc_route_peaks(atc_call *call);

// catalog.c
atc_status atc_route_catalog(atc_call *call);
atc_status atc_route_presets(atc_call *call);
atc_status atc_route_midi_ports(atc_call *call);

// plugins.c
atc_status atc_route_plugins(atc_call *call);
atc_status atc_route_plugin(atc_call *call);

#endif
