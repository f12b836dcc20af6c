#include "editor/routes.h"

static const atc_route routes[] = {
    {"state", .run = atc_route_state},
    {"files", atc_route_files, .errand = true},
    {"new", .run = atc_route_new},
    {"demo", .run = atc_route_demo},
    {"open", .run = atc_route_open},
    {"import", .run = atc_route_import},
    {"close", .run = atc_route_close},
    {"revert", atc_route_revert, .needs_document = true},
    {"edit", atc_route_edit, .needs_document = true},
    {"undo", atc_route_undo, .needs_document = true},
    {"redo", atc_route_redo, .needs_document = true},
    {"keep", atc_route_keep, .needs_document = true},
    {"save", atc_route_save, .needs_document = true},
    {"recover", atc_route_recover, .needs_document = true},
    {"layout", atc_route_layout, .needs_document = true},
    {"command", atc_route_command, .needs_document = true},
    {"job", atc_route_job, .needs_document = true},
    {"cancel", .run = atc_route_cancel},
    {"peaks", atc_route_peaks, .needs_document = true, .errand = true},
    {"catalog", atc_route_catalog, .errand = true},
    {"presets", atc_route_presets, .errand = true},
    {"midiPorts", atc_route_midi_ports, .errand = true},
    {"plugins", atc_route_plugins, .errand = true},
    {"plugin", atc_route_plugin, .needs_document = true},
};

const atc_route *atc_route_find(const char *name) {
    for (size_t i = 0; i < ATC_COUNT(routes); i++) {
        if (strcmp(routes[i].name, name) == 0) {
            return &routes[i];
        }
    }
    return NULL;
}
