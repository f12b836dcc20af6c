#include "plughost/unit.h"

#include "base/crc.h"
#include "base/host.h"
#include "plugin/bundles.h"

#include <dlfcn.h>
#include <iconv.h>
#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_CHANNELS 256

_Thread_local bool atc_unit_on_audio_thread;

void *atc_must(void *allocated) {
    if (allocated == NULL) {
        abort();
    }
    return allocated;
}

void atc_bytes_write(atc_bytes *bytes, size_t at, const void *data, size_t size) {
    if (bytes->data == NULL || at + size > bytes->capacity) {
        bytes->capacity = 2 * (at + size) + 1;
        bytes->data = atc_must(realloc(bytes->data, bytes->capacity));
    }
    if (at > bytes->size) {
        memset(bytes->data + bytes->size, 0, at - bytes->size);
    }
    if (size > 0) {
        memcpy(bytes->data + at, data, size);
    }
    bytes->size = at + size > bytes->size ? at + size : bytes->size;
}

void atc_bytes_add_number(atc_bytes *bytes, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++) {
        atc_bytes_write(bytes, bytes->size, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
    }
}

uint64_t atc_bytes_number_at(const atc_bytes *bytes, size_t at, size_t size) {
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++) {
        number |= (uint64_t)bytes->data[at + i] << 8 * i;
    }
    return number;
}

void *atc_unit_load_library(const char *bundle, const char **error) {
    static char message[PATH_MAX];
    char path[PATH_MAX];
    if (!atc_bundle_library(bundle, path)) {
        *error = "holds no library for Linux on this processor";
        return NULL;
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) {
        const char *cause = dlerror();
        const size_t own_name = strncmp(cause, path, strlen(path)) == 0 ? strlen(path) + 2 : 0;
        (void)snprintf(message, sizeof message, "could not be loaded: %s", cause + own_name);
        *error = message;
    }
    return library;
}

bool atc_unit_find_function(void *library, const char *name, void *function) {
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

static const char *convert(atc_arena *arena, const char *encoding, const void *text, size_t size) {
    size_t room = 2 * size;
    char *converted = atc_must(atc_arena_allocate(arena, room + 1, 1));
    char *in = memcpy(atc_must(atc_arena_allocate(arena, size, 1)), text, size);
    char *out = converted;
    iconv_t converter = iconv_open("UTF-8//IGNORE", encoding);
    if ((intptr_t)converter != -1) {
        (void)iconv(converter, &in, &size, &out, &room);
        (void)iconv_close(converter);
    }
    return converted;
}

const char *atc_unit_text(atc_arena *arena, const char *text, size_t capacity) {
    return text != NULL ? convert(arena, "UTF-8", text, strnlen(text, capacity)) : "";
}

const char *atc_unit_wide_text(atc_arena *arena, const int16_t *text, size_t capacity) {
    size_t length = 0;
    while (length < capacity && text[length] != 0) {
        length++;
    }
    return convert(arena, "UTF-16LE", text, length * sizeof *text);
}

static uint32_t checksum_of(const char *bundle) {
    char path[PATH_MAX];
    FILE *file = atc_bundle_library(bundle, path) ? fopen(path, "rb") : NULL;
    uint32_t checksum = 0;
    if (file != NULL) {
        uint8_t bytes[16384];
        for (size_t size = 0; (size = fread(bytes, 1, sizeof bytes, file)) > 0;) {
            checksum = atc_crc32(checksum, bytes, size);
        }
        (void)fclose(file);
    }
    return checksum;
}

// A bake goes by the version, so a plugin that gives none gets one that changes with its library.
void atc_unit_list(json_object *list, const atc_plugin_info *info) {
    atc_plugin_info listed = *info;
    char version[32];
    if (info->version == NULL || info->version[0] == '\0') {
        (void)snprintf(version, sizeof version, "build %08x", (unsigned)checksum_of(info->path));
        listed.version = version;
    }
    (void)json_object_array_add(list, atc_plugin_info_json(&listed));
}

void atc_unit_add_bus(atc_unit *unit, atc_buses *buses, int32_t channel_count) {
    if (buses->count == ATC_UNIT_BUSES) {
        return;
    }
    struct atc_bus *bus = &buses->buses[buses->count++];
    bus->channel_count = atc_max32(0, atc_min32(channel_count, MOST_CHANNELS));
    bus->channels =
        atc_must(atc_arena_allocate(&unit->arena, (size_t)bus->channel_count, sizeof(float *)));
    for (int32_t i = 0; i < bus->channel_count; i++) {
        bus->channels[i] = atc_must(
            atc_arena_allocate(&unit->arena, (size_t)unit->setup.block_frames, sizeof(float)));
    }
}

void atc_unit_send_edit(atc_unit *unit, uint32_t parameter, double value) {
    (void)pthread_mutex_lock(&unit->edit_lock);
    atc_unit_edit *edit = atc_ring_reserve(&unit->edits);
    if (edit != NULL) {
        *edit = (atc_unit_edit){parameter, value};
        atc_ring_commit(&unit->edits);
    }
    (void)pthread_mutex_unlock(&unit->edit_lock);
    atomic_fetch_add(&unit->changes, 1);
}

int32_t atc_unit_take_edits(atc_unit *unit, atc_unit_event events[static ATC_UNIT_EDITS]) {
    int32_t count = 0;
    for (const atc_unit_edit *edit = NULL;
         count < ATC_UNIT_EDITS && (edit = atc_ring_peek(&unit->edits)) != NULL;
         atc_ring_pop(&unit->edits)) {
        events[count++] = (atc_unit_event){{.type = ATC_UNIT_EDIT}, edit->parameter, edit->value};
    }
    return count;
}

const atc_unit_format *atc_unit_format_named(const char *name) {
    if (strcmp(name, atc_unit_vst3.name) == 0) {
        return &atc_unit_vst3;
    }
    return strcmp(name, atc_unit_clap.name) == 0 ? &atc_unit_clap : NULL;
}

// Some plugins turn down the very state that they would save.
const char *atc_unit_restore(atc_unit *unit, const atc_bytes *state) {
    if (unit->format->restore(unit, state)) {
        return NULL;
    }
    atc_bytes own = {0};
    const bool same = unit->format->save(unit, &own) && own.size == state->size &&
                      memcmp(own.data, state->data, own.size) == 0;
    free(own.data);
    return same ? NULL : "refused its saved state";
}

// Delivers the edits of a state, and some plugins know their latency only after a block.
static const char *warm_up(atc_unit *unit) {
    const char *error = unit->format->activate(unit);
    if (error != NULL) {
        return error;
    }
    atc_unit_event *edits = atc_must(malloc(ATC_UNIT_EDITS * sizeof *edits));
    const atc_unit_block block = {.frames = unit->setup.block_frames,
                                  .events = edits,
                                  .event_count = atc_unit_take_edits(unit, edits),
                                  .context = {.tempo = 120, .numerator = 4, .denominator = 4}};
    const float *result[2];
    atc_unit_on_audio_thread = true;
    atc_unit_process(unit, &block, (const float *const[4]){NULL}, result);
    atc_unit_on_audio_thread = false;
    free(edits);
    unit->format->idle(unit);
    // After edits too, so that it does not begin by gliding to them.
    if (atomic_load(&unit->restart_wanted) || block.event_count > 0) {
        unit->format->deactivate(unit);
        error = unit->format->activate(unit);
        atomic_store(&unit->restart_wanted, false);
    }
    return error;
}

const char *atc_unit_open(const atc_plugin_info *info, const atc_unit_setup *setup,
                          const atc_bytes *state, atc_unit **opened) {
    const atc_unit_format *format = atc_unit_format_named(info->format);
    atc_host host;
    if (format == NULL || atc_host_resolve(NULL, &host) != ATC_OK) {
        return "is of an unknown format";
    }
    atc_unit *unit = atc_must(atc_allocate(&host, 1, format->size));
    unit->format = format;
    unit->setup = *setup;
    unit->host = host;
    unit->arena.host = &unit->host;
    (void)pthread_mutex_init(&unit->edit_lock, NULL);
    if (atc_ring_init(&unit->edits, &unit->arena, ATC_UNIT_EDITS, sizeof(atc_unit_edit)) !=
        ATC_OK) {
        abort();
    }
    *opened = unit;
    const char *error = format->open(unit, info->path, info->class_id);
    if (error == NULL && state->size > 0) {
        error = atc_unit_restore(unit, state);
    }
    return error != NULL ? error : warm_up(unit);
}

void atc_unit_close(atc_unit *unit) {
    const atc_host host = unit->host;
    unit->format->deactivate(unit);
    unit->format->close(unit);
    (void)pthread_mutex_destroy(&unit->edit_lock);
    atc_arena_free(&unit->arena);
    atc_release(&host, unit);
}

// Plugins may write on their inputs, so every channel is filled each time.
static void fill_bus(const struct atc_bus *bus, const float *const sides[2], int32_t frames) {
    const size_t bytes = (size_t)frames * sizeof(float);
    for (int32_t channel = 0; channel < bus->channel_count; channel++) {
        float *samples = bus->channels[channel];
        if (sides == NULL || sides[0] == NULL || channel >= 2) {
            memset(samples, 0, bytes);
        } else if (bus->channel_count > 1) {
            memcpy(samples, sides[channel], bytes);
        } else {
            for (int32_t i = 0; i < frames; i++) {
                samples[i] = 0.5F * (sides[0][i] + sides[1][i]);
            }
        }
    }
}

void atc_unit_process(atc_unit *unit, const atc_unit_block *block, const float *const audio[4],
                      const float *result[2]) {
    for (int32_t i = 0; i < unit->inputs.count; i++) {
        fill_bus(&unit->inputs.buses[i], i < 2 ? audio + 2 * i : NULL, block->frames);
    }
    const struct atc_bus *out = &unit->outputs.buses[0];
    if (unit->outputs.count > 0 && out->channel_count > 0) {
        fill_bus(out, NULL, block->frames);
        result[0] = out->channels[0];
        result[1] = out->channels[out->channel_count > 1];
    } else { // a meter, say
        result[0] = audio[0];
        result[1] = audio[1];
    }
    unit->format->process(unit, block);
}
