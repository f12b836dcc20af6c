// A VST3 bundle and the classes in it.
#include "plughost/vst3.h"

#include "base/host.h"

#include <stdio.h>
#include <strings.h>

#define ID_DIGITS (2 * sizeof(v3_tuid))

const char *atc_vst3_load(const char *bundle, atc_vst3_module *module) {
    const char *error = NULL;
    *module = (atc_vst3_module){.library = atc_unit_load_library(bundle, &error)};
    if (module->library == NULL) {
        return error;
    }
    bool (*enter)(void *library) = NULL;
    struct v3_plugin_factory **(*get_factory)(void) = NULL;
    if (!atc_unit_find_function(module->library, "GetPluginFactory", &get_factory)) {
        return "is not a VST3 plugin";
    }
    if ((atc_unit_find_function(module->library, "ModuleEntry", &enter) &&
         !enter(module->library)) ||
        (module->factory = get_factory()) == NULL) {
        return "refused to start";
    }
    struct v3_plugin_factory_3 **third = atc_vst3_query(module->factory, v3_plugin_factory_3_iid);
    if (third != NULL) {
        (void)(*third)->set_host_context(third, atc_vst3_application());
    }
    atc_vst3_release(third);
    return NULL;
}

void atc_vst3_unload(const atc_vst3_module *module) {
    bool (*leave)(void) = NULL;
    atc_vst3_release(module->factory);
    if (atc_unit_find_function(module->library, "ModuleExit", &leave)) {
        (void)leave();
    }
}

// False for a class that is not a plugin, such as a controller.
static bool read_class(const atc_vst3_module *module, int32_t index, struct v3_class_info *info,
                       char id[static ID_DIGITS + 1]) {
    *info = (struct v3_class_info){0};
    if ((*module->factory)->get_class_info(module->factory, index, info) != V3_OK) {
        return false;
    }
    for (size_t i = 0; i < sizeof(v3_tuid); i++) {
        (void)snprintf(id + 2 * i, 3, "%02X", info->class_id[i]);
    }
    return strncmp(info->category, "Audio Module Class", sizeof info->category) == 0;
}

// Each later version of the factory says more.
static void read_details(const atc_vst3_module *module, int32_t index, atc_arena *arena,
                         atc_plugin_info *plugin) {
    struct v3_plugin_factory_2 **second = atc_vst3_query(module->factory, v3_plugin_factory_2_iid);
    struct v3_plugin_factory_3 **third = atc_vst3_query(module->factory, v3_plugin_factory_3_iid);
    struct v3_class_info_2 narrow = {0};
    struct v3_class_info_3 wide = {0};
    if (second != NULL && (*second)->get_class_info_2(second, index, &narrow) == V3_OK) {
        plugin->vendor = atc_unit_text(arena, narrow.vendor, sizeof narrow.vendor);
        plugin->version = atc_unit_text(arena, narrow.version, sizeof narrow.version);
        plugin->instrument =
            strstr(atc_unit_text(arena, narrow.sub_categories, sizeof narrow.sub_categories),
                   "Instrument") != NULL &&
            strncmp(narrow.sub_categories, "Fx", 2) != 0;
    }
    if (third != NULL && (*third)->get_class_info_utf16(third, index, &wide) == V3_OK &&
        wide.name[0] != 0) {
        plugin->name = atc_unit_wide_text(arena, wide.name, ATC_COUNT(wide.name));
        plugin->vendor = atc_unit_wide_text(arena, wide.vendor, ATC_COUNT(wide.vendor));
    }
    atc_vst3_release(second);
    atc_vst3_release(third);
}

const char *atc_vst3_scan(const char *bundle, struct json_object *list) {
    atc_vst3_module module;
    const char *error = atc_vst3_load(bundle, &module);
    if (module.factory == NULL) {
        return error;
    }
    atc_host host;
    (void)atc_host_resolve(NULL, &host);
    atc_arena arena = {.host = &host};
    struct v3_factory_info maker = {0};
    (void)(*module.factory)->get_factory_info(module.factory, &maker);
    for (int32_t i = 0; i < (*module.factory)->num_classes(module.factory); i++) {
        struct v3_class_info info;
        char id[ID_DIGITS + 1];
        if (read_class(&module, i, &info, id)) {
            atc_plugin_info plugin = {.format = atc_unit_vst3.name,
                                      .class_id = id,
                                      .name = atc_unit_text(&arena, info.name, sizeof info.name),
                                      .vendor = "",
                                      .path = bundle};
            read_details(&module, i, &arena, &plugin);
            if (plugin.vendor[0] == '\0') {
                plugin.vendor = atc_unit_text(&arena, maker.vendor, sizeof maker.vendor);
            }
            atc_unit_list(list, &plugin);
        }
    }
    atc_arena_free(&arena);
    return NULL;
}

struct v3_component **atc_vst3_create(const atc_vst3_module *module, const char *class_id) {
    for (int32_t i = 0; i < (*module->factory)->num_classes(module->factory); i++) {
        struct v3_class_info info;
        char id[ID_DIGITS + 1];
        void *component = NULL;
        if (read_class(module, i, &info, id) && strcasecmp(id, class_id) == 0 &&
            (*module->factory)
                    ->create_instance(module->factory, info.class_id, v3_component_iid,
                                      &component) == V3_OK) {
            return component;
        }
    }
    return NULL;
}
