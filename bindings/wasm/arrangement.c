#include "bridge.h"

atc_project *web_project_open(const void *pack, size_t size) {
    const atc_host host = web_host();
    atc_project *project = NULL;
    (void)atc_project_open_memory(pack, size, &host, &project);
    return project;
}

const char *web_project_section(const atc_project *project, int32_t index) {
    atc_project_section section;
    return atc_project_get_section(project, index, &section) == ATC_OK ? section.name : NULL;
}

const char *web_project_layer(const atc_project *project, int32_t index) {
    atc_project_layer layer;
    return atc_project_get_layer(project, index, &layer) == ATC_OK ? layer.name : NULL;
}

atc_arrangement *web_arrangement_create(atc_project *project, int32_t sample_rate) {
    atc_arrangement_options options = atc_arrangement_options_defaults();
    options.sample_rate = sample_rate;
    atc_arrangement *arrangement = NULL;
    (void)atc_arrangement_create(project, &options, &arrangement);
    return arrangement;
}

const atc_change *web_change(atc_quantum quantum, double quarters, double fade_seconds,
                             bool preserve_notes, bool remember) {
    static atc_change change;
    change = (atc_change){.size = sizeof change,
                          .quantum = quantum,
                          .quarters = quarters,
                          .fade_seconds = fade_seconds,
                          .preserve_notes = preserve_notes,
                          .remember = remember};
    return &change;
}

const double *web_arrangement_poll(atc_arrangement *arrangement) {
    atc_arrangement_event event;
    if (!atc_arrangement_poll(arrangement, &event)) {
        return NULL;
    }
    return WEB_ROW(event.type, (double)event.frame, (double)event.at, WEB_ADDRESS(event.name),
                   (double)event.bar, event.beat, event.quarter);
}

const double *web_arrangement_state(atc_arrangement *arrangement) {
    atc_arrangement_state now;
    if (atc_arrangement_get_state(arrangement, &now) != ATC_OK) {
        return NULL;
    }
    return WEB_ROW(now.state, (double)now.frame, now.section, now.layers, (double)now.bar, now.beat,
                   now.quarter, now.bpm);
}
