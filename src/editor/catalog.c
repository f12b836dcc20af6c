// What a track can play and be played through.
#include "effects/catalog.h"
#include "attacca/sampler.h"
#include "device/midi_port.h"
#include "editor/editor.h"
#include "editor/routes.h"

#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

// Gives the item's value, to fill in.
static struct json_object *add_item(struct json_object *item, const char *name, const char *group,
                                    const char *builtin) {
    atc_put_text(item, "name", name);
    atc_put_text(item, "group", group);
    struct json_object *value = atc_put_object(item, "value");
    atc_put_text(value, "builtin", builtin);
    return value;
}

static void list_instruments(struct json_object *list) {
    static const char *const sounds[][2] = {
        {"Chip lead", "zzfx(...[.8,0,220,.005,.2,.15,2,1,,,,,,,,,,.6,.05])"},
        {"Chip bass", "zzfx(...[.9,0,110,.005,.16,.08,1,1.6])"},
        {"Chip blip", "zzfx(...[.8,0,440,,.03,.1,1,2])"},
    };
    for (int32_t i = 0; atc_fm_preset_name(i) != NULL; i++) {
        char name[64];
        (void)snprintf(name, sizeof name, "%s", atc_fm_preset_name(i));
        name[0] = (char)toupper((unsigned char)name[0]);
        for (char *joint = strpbrk(name, "_-"); joint != NULL; joint = strpbrk(joint, "_-")) {
            *joint = ' ';
        }
        atc_put_text(add_item(atc_put_object(list, NULL), name, "FM", "fm"), "preset",
                     atc_fm_preset_name(i));
    }
    for (size_t i = 0; i < ATC_COUNT(sounds); i++) {
        atc_put_text(add_item(atc_put_object(list, NULL), sounds[i][0], "ZzFX", "zzfx"), "params",
                     sounds[i][1]);
    }
}

static void describe_control(struct json_object *control, const atc_effect_parameter *parameter) {
    static const char *const kinds[] = {"number", "toggle", "choice"};
    atc_put_text(control, "id", parameter->id);
    atc_put_text(control, "label", parameter->label);
    atc_put_text(control, "unit", parameter->unit);
    atc_put_number(control, "min", parameter->minimum);
    atc_put_number(control, "max", parameter->maximum);
    atc_put_number(control, "default", parameter->default_value);
    atc_put_text(control, "control", kinds[parameter->control]);
    atc_put_flag(control, "logarithmic", parameter->logarithmic);
    struct json_object *choices = atc_put_list(control, "choices");
    for (int32_t i = 0; parameter->control == ATC_EFFECT_CHOICE && i <= parameter->maximum; i++) {
        atc_put_text(choices, NULL, parameter->choices[i]);
    }
}

static void list_effects(struct json_object *list) {
    for (const atc_effect_type *type = atc_effect_types;
         type < atc_effect_types + ATC_EFFECT_TYPE_COUNT; type++) {
        struct json_object *item = atc_put_object(list, NULL);
        (void)atc_put_object(add_item(item, type->name, "Built in", type->id), "params");
        atc_put_text(item, "id", type->id);
        struct json_object *controls = atc_put_list(item, "controls");
        for (int32_t i = 0; i < type->parameter_count; i++) {
            describe_control(atc_put_object(controls, NULL), &type->parameters[i]);
        }
    }
}

// A link is another name for a bank that is listed anyway.
static void add_bank(struct json_object *list, const char *path) {
    struct stat about;
    size_t ending = 0;
    char name[PATH_MAX];
    if (atc_path_kind_of(path, &ending) == ATC_PATH_BANK && lstat(path, &about) == 0 &&
        S_ISREG(about.st_mode)) {
        const char *file = atc_path_name(path);
        struct json_object *bank = atc_put_object(list, NULL);
        (void)atc_path_format(name, "%.*s", (int)(strlen(file) - ending), file);
        atc_put_text(bank, "name", name);
        atc_put_text(bank, "path", path);
    }
}

static void list_banks(struct json_object *list, const char *place) {
    struct dirent **names = NULL;
    const int count = scandir(place, &names, NULL, alphasort);
    add_bank(list, place);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        if (atc_path_format(path, "%s/%s", place, names[i]->d_name)) {
            add_bank(list, path);
        }
        free(names[i]);
    }
    free(names);
}

atc_status atc_route_catalog(atc_call *call) {
    const atc_folders *folders = call->editor->folders;
    list_instruments(atc_put_list(call->reply, "instruments"));
    list_effects(atc_put_list(call->reply, "effects"));
    struct json_object *banks = atc_put_list(call->reply, "banks");
    for (int32_t i = 0; i < folders->bank_count; i++) {
        list_banks(banks, folders->banks[i]);
    }
    return ATC_OK;
}

atc_status atc_route_presets(atc_call *call) {
    char path[PATH_MAX];
    atc_json_require(&call->request, "path");
    const char *given = atc_json_text(&call->request, "path");
    ATC_TRY(atc_call_read(call));
    if (given[0] != '/' || !atc_path_format(path, "%s", given)) {
        ATC_TRY(atc_call_path(call, "path", NULL, path));
    }
    atc_bank_options options = atc_bank_options_defaults();
    options.host = &call->host;
    options.on_demand = true;
    atc_bank *bank = NULL;
    atc_preset_info preset;
    ATC_TRY(atc_bank_open(path, &options, &bank));
    // A bank that lies with the song moves with it.
    const size_t folder = (size_t)(atc_path_name(call->document_path) - call->document_path);
    const char *written = strncmp(path, call->document_path, folder) == 0 ? path + folder : path;
    struct json_object *list = atc_put_list(call->reply, "instruments");
    for (int32_t i = 0; atc_bank_get_preset(bank, i, &preset) == ATC_OK; i++) {
        struct json_object *value =
            add_item(atc_put_object(list, NULL), preset.name, atc_path_name(path), "sampler");
        atc_put_text(value, "file", written);
        atc_put_number(value, "bank", preset.bank_number);
        atc_put_number(value, "program", preset.program);
    }
    atc_bank_close(bank);
    return ATC_OK;
}

static void add_port(void *list, int32_t number, const char *name) {
    (void)number;
    atc_put_text(list, NULL, name);
}

atc_status atc_route_midi_ports(atc_call *call) {
    (void)atc_midi_input_list(add_port, atc_put_list(call->reply, "ports"));
    return ATC_OK;
}
