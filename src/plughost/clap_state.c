// A CLAP plugin's state in a song: its own bytes. For one that saves none, it is the mark below and
// then each parameter's id and value, as 32 bits and a double, little-endian.
#include "plughost/clap.h"

#include <math.h>

static const char mark[] = "attacca-parameters";

#define ID_BYTES 4
#define ENTRY_BYTES (ID_BYTES + sizeof(double))

static int64_t write_state(const clap_ostream_t *stream, const void *buffer, uint64_t size) {
    atc_bytes *state = stream->ctx;
    atc_bytes_write(state, state->size, buffer, size);
    return (int64_t)size;
}

static int64_t read_state(const clap_istream_t *stream, void *buffer, uint64_t size) {
    atc_bytes *rest = stream->ctx;
    size = size < rest->size ? size : rest->size;
    memcpy(buffer, rest->data, size);
    rest->data += size;
    rest->size -= size;
    return (int64_t)size;
}

// Steps to the next parameter that can be set. Start *index at 0.
static bool next_parameter(const atc_clap *self, uint32_t *index, clap_param_info_t *info) {
    const clap_plugin_params_t *parameters = atc_clap_extension(&self->unit, CLAP_EXT_PARAMS);
    while (parameters != NULL && *index < parameters->count(self->plugin)) {
        if (parameters->get_info(self->plugin, (*index)++, info) &&
            (info->flags & CLAP_PARAM_IS_READONLY) == 0) {
            return true;
        }
    }
    return false;
}

static void save_parameters(const atc_clap *self, atc_bytes *state) {
    const clap_plugin_params_t *parameters = atc_clap_extension(&self->unit, CLAP_EXT_PARAMS);
    atc_bytes_write(state, 0, mark, sizeof mark);
    clap_param_info_t info;
    for (uint32_t index = 0; next_parameter(self, &index, &info);) {
        double value = info.default_value;
        uint64_t bits = 0;
        (void)parameters->get_value(self->plugin, info.id, &value);
        memcpy(&bits, &value, sizeof bits);
        atc_bytes_add_number(state, info.id, ID_BYTES);
        atc_bytes_add_number(state, bits, sizeof bits);
    }
}

// The plugin is sent only ids that it has, and only values within their ranges.
static bool restore_parameters(atc_clap *self, const atc_bytes *state) {
    const size_t size = state->size - sizeof mark;
    if (size % ENTRY_BYTES != 0 || size / ENTRY_BYTES > ATC_UNIT_EDITS) {
        return false;
    }
    clap_param_info_t info;
    for (uint32_t index = 0; next_parameter(self, &index, &info);) {
        for (size_t at = sizeof mark; at < state->size; at += ENTRY_BYTES) {
            const uint64_t bits = atc_bytes_number_at(state, at + ID_BYTES, sizeof bits);
            double value = 0;
            memcpy(&value, &bits, sizeof value);
            if (atc_bytes_number_at(state, at, ID_BYTES) == info.id && !isnan(value)) {
                atc_unit_send_edit(&self->unit, info.id,
                                   atc_clamp(value, info.min_value, info.max_value));
            }
        }
    }
    return true;
}

bool atc_clap_save(atc_unit *unit, atc_bytes *state) {
    const atc_clap *self = (atc_clap *)unit;
    const clap_plugin_state_t *extension = atc_clap_extension(unit, CLAP_EXT_STATE);
    if (extension != NULL) {
        return extension->save(self->plugin, &(clap_ostream_t){state, write_state});
    }
    save_parameters(self, state);
    return true;
}

bool atc_clap_restore(atc_unit *unit, const atc_bytes *state) {
    atc_clap *self = (atc_clap *)unit;
    if (state->size >= sizeof mark && memcmp(state->data, mark, sizeof mark) == 0) {
        return restore_parameters(self, state);
    }
    const clap_plugin_state_t *extension = atc_clap_extension(unit, CLAP_EXT_STATE);
    atc_bytes rest = *state;
    return extension != NULL && extension->load(self->plugin, &(clap_istream_t){&rest, read_state});
}
