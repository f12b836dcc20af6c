#include "plugin_state.h"

#include "base/host.h"
#include "plughost/clap.h"
#include "plughost/vst3.h"

enum {
    PARAMETERS = 3
};

static size_t bytes_read;

static v3_result read_all(void *object, struct v3_bstream **stream) {
    (void)object;
    char piece[7];
    for (int32_t count = 1; count > 0; bytes_read += (size_t)count) {
        FUZZ_CHECK((*stream)->read(stream, piece, sizeof piece, &count) == V3_OK);
    }
    return V3_OK;
}

static void restore_vst3(const atc_bytes *state) {
    static struct v3_component component = {.set_state = read_all};
    static struct v3_edit_controller controller = {.set_state = read_all,
                                                   .set_component_state = read_all};
    static struct v3_component *component_object = &component;
    static struct v3_edit_controller *controller_object = &controller;
    static atc_vst3 plugin = {.component = &component_object,
                              .controller = &controller_object,
                              .separate_controller = true};
    bytes_read = 0;
    const bool restored = atc_vst3_restore(&plugin.unit, state);
    FUZZ_CHECK(bytes_read <= (restored ? 2 * state->size : 0));
}

static uint32_t count_parameters(const clap_plugin_t *plugin) {
    (void)plugin;
    return PARAMETERS;
}

static bool describe_parameter(const clap_plugin_t *plugin, uint32_t index,
                               clap_param_info_t *info) {
    (void)plugin;
    *info = (clap_param_info_t){.id = index, .max_value = 1};
    return true;
}

static const void *find_extension(const clap_plugin_t *plugin, const char *id) {
    (void)plugin;
    static const clap_plugin_params_t parameters = {.count = count_parameters,
                                                    .get_info = describe_parameter};
    return strcmp(id, CLAP_EXT_PARAMS) == 0 ? &parameters : NULL;
}

static void restore_clap(const atc_bytes *state) {
    static const clap_plugin_t functions = {.get_extension = find_extension};
    static atc_clap plugin = {.unit.edit_lock = PTHREAD_MUTEX_INITIALIZER};
    atc_unit *unit = &plugin.unit;
    if (plugin.plugin == NULL) {
        plugin.plugin = &functions;
        unit->arena.host = &unit->host;
        FUZZ_CHECK(atc_host_resolve(NULL, &unit->host) == ATC_OK &&
                   atc_ring_init(&unit->edits, &unit->arena, ATC_UNIT_EDITS,
                                 sizeof(atc_unit_edit)) == ATC_OK);
    }
    (void)atc_clap_restore(unit, state);
    static atc_unit_event edits[ATC_UNIT_EDITS];
    for (int32_t i = atc_unit_take_edits(unit, edits) - 1; i >= 0; i--) {
        FUZZ_CHECK(edits[i].parameter < PARAMETERS && edits[i].value >= 0 && edits[i].value <= 1);
    }
}

void fuzz_plugin_state(const uint8_t *data, size_t size) {
    const atc_bytes state = {fuzz_copy(data, size), size, size};
    restore_vst3(&state);
    restore_clap(&state);
    free(state.data);
}
