// What the npm package calls beside the public API. JavaScript never sees a struct's layout: it
// passes fields as arguments, and gets them back as a row of doubles in a fixed order.
#ifndef ATC_WASM_BRIDGE_H
#define ATC_WASM_BRIDGE_H

#include "attacca/arrangement.h"
#include "attacca/player.h"

#define WEB_EXPORT __attribute__((visibility("default")))

// A row lasts until the next one is made. Strings in it are addresses.
#define WEB_ROW(...) \
    web_row((const double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__} / sizeof(double))
#define WEB_ADDRESS(pointer) ((double)(uintptr_t)(pointer))
const double *web_row(const double *values, size_t count);

// Sends diagnostics to web_report, which JavaScript supplies.
atc_host web_host(void);
void web_report(atc_severity severity, const char *id, const char *message, const char *remedy);

// Those that open return null after a diagnostic, and those that fill a row return null if there is
// nothing to tell.

WEB_EXPORT atc_player *web_player_open(const void *pack, size_t size, int32_t sample_rate,
                                       double seed);
WEB_EXPORT const atc_timing *web_timing(atc_quantum quantum, int32_t every, double fade_out_beats,
                                        double fade_in_beats, atc_fade_curve fade_curve,
                                        atc_entry entry, const char *entry_marker);
WEB_EXPORT const double *web_player_section(atc_player *player, int32_t index);
WEB_EXPORT const double *web_player_layer(atc_player *player, int32_t index);
WEB_EXPORT const double *web_player_parameter(atc_player *player, int32_t index);
WEB_EXPORT const double *web_player_poll(atc_player *player);
WEB_EXPORT const double *web_player_position(atc_player *player);
WEB_EXPORT const double *web_player_pending(atc_player *player);

WEB_EXPORT atc_project *web_project_open(const void *pack, size_t size);
WEB_EXPORT const char *web_project_section(const atc_project *project, int32_t index);
WEB_EXPORT const char *web_project_layer(const atc_project *project, int32_t index);
WEB_EXPORT atc_arrangement *web_arrangement_create(atc_project *project, int32_t sample_rate);
WEB_EXPORT const atc_change *web_change(atc_quantum quantum, double quarters, double fade_seconds,
                                        bool preserve_notes, bool remember);
WEB_EXPORT const double *web_arrangement_poll(atc_arrangement *arrangement);
WEB_EXPORT const double *web_arrangement_state(atc_arrangement *arrangement);

#endif
