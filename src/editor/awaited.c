// Stands in for the engine and the bake in a build that lacks them.
// NOLINTBEGIN
#include "bake/bake.h"
#include "engine/engine.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
__attribute__((weak)) atc_status
atc_engine_create(const atc_song *song, const atc_engine_options *options, atc_engine **engine) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) void atc_engine_destroy(atc_engine *engine) {
}
__attribute__((weak)) atc_music *atc_engine_music(atc_engine *engine) {
    return NULL;
}
__attribute__((weak)) void atc_engine_attach(atc_engine *engine, atc_player *player) {
}
__attribute__((weak)) atc_status atc_engine_set_song(atc_engine *engine, const atc_song *song) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_engine_seek(atc_engine *engine, double tick) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_engine_play(atc_engine *engine) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_engine_stop(atc_engine *engine) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_engine_send(atc_engine *engine, const char *track,
                                                 const atc_message *message) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_engine_state atc_engine_get_state(atc_engine *engine) {
    return (atc_engine_state){0};
}
__attribute__((weak)) void atc_engine_take_peaks(atc_engine *engine, int32_t track,
                                                 float peaks[static 2]) {
}
__attribute__((weak)) atc_file_hashes *atc_file_hashes_create(const atc_host *host) {
    return NULL;
}
__attribute__((weak)) void atc_file_hashes_destroy(atc_file_hashes *hashes) {
}
__attribute__((weak)) bool atc_bake_output(const atc_song *song, const atc_bake_request *request,
                                           char path[static PATH_MAX]) {
    return false;
}
__attribute__((weak)) atc_status atc_bake(const atc_song *song, const atc_bake_request *request,
                                          atc_bake_report *report) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) bool atc_bake_is_current(const atc_song *song,
                                               const atc_bake_request *request) {
    return false;
}
// NOLINTEND
