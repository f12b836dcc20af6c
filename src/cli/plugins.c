#include "base/host.h"
#include "base/thread.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/plugin_catalog.h"
#include "plugin/wire.h"

#include <json-c/json.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct plugins_job {
    const char *name, *settings;
    bool json, rescan, window;
} plugins_job;

static void put(json_object *object, const char *field, json_object *value) {
    (void)json_object_object_add(object, field, value);
}

// Frees the value.
static atc_status print_json(json_object *value) {
    const char *text = json_object_to_json_string_ext(
        value, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE);
    const bool printed = text != NULL && puts(text) >= 0;
    json_object_put(value);
    return printed ? ATC_OK : ATC_IO_ERROR;
}

static void print_cell(const char *text, int32_t width) {
    (void)printf("%*s", atc_max32(width - atc_print("%s", text), 0) + 2, "");
}

// ---- The list

static atc_status print_list_json(const atc_plugin_list *list) {
    json_object *root = json_object_new_object();
    json_object *plugins = json_object_new_array();
    json_object *problems = json_object_new_array();
    if (root == NULL || plugins == NULL || problems == NULL) {
        return ATC_CLI_FAIL(ATC_OUT_OF_MEMORY, NULL, "", "out of memory");
    }
    for (int32_t i = 0; i < list->count; i++) {
        (void)json_object_array_add(plugins, atc_plugin_info_json(&list->plugins[i]));
    }
    for (int32_t i = 0; i < list->problem_count; i++) {
        json_object *problem = atc_wire_message("path", list->problems[i].path);
        atc_wire_put_text(problem, "reason", list->problems[i].reason);
        (void)json_object_array_add(problems, problem);
    }
    put(root, "plugins", plugins);
    put(root, "problems", problems);
    put(root, "scanned", json_object_new_int(list->scanned));
    return print_json(root);
}

static void print_list(const atc_plugin_list *list) {
    int32_t names = 0;
    int32_t vendors = 0;
    for (int32_t i = 0; i < list->count; i++) {
        names = atc_max32(names, atc_text_width(list->plugins[i].name));
        vendors = atc_max32(vendors, atc_text_width(list->plugins[i].vendor));
    }
    for (int32_t i = 0; i < list->count; i++) {
        const atc_plugin_info *plugin = &list->plugins[i];
        print_cell(plugin->name, names);
        print_cell(plugin->format, 4);
        print_cell(plugin->instrument ? "instrument" : "effect", 10);
        print_cell(plugin->vendor, vendors);
        atc_print_line("%s", plugin->version);
    }
    if (list->count == 0) {
        atc_cli_warning(NULL, "put some in ~/.vst3 or ~/.clap, or set VST3_PATH or CLAP_PATH",
                        "no plugins were found");
    }
}

static atc_status list_plugins(const plugins_job *job) {
    atc_plugin_list list;
    ATC_TRY(atc_plugins_list(atc_cli_plugins(), ATC_SCAN_ONCE, &list));
    for (int32_t i = 0; i < list.problem_count; i++) {
        atc_cli_warning(list.problems[i].path, "`attacca plugins --rescan` tries again",
                        "this bundle %s", list.problems[i].reason);
    }
    if (job->json) {
        return print_list_json(&list);
    }
    print_list(&list);
    return ATC_OK;
}

// ---- One plugin

typedef struct sheet {
    atc_plugin *plugin;
    atc_arena arena;
    const atc_plugin_parameter *parameters;
    int32_t count;
} sheet;

static atc_status check_answer(const sheet *self, atc_status status) {
    const char *failure = atc_plugin_failure(self->plugin);
    if (status != ATC_OK || failure != NULL) {
        return ATC_CLI_FAIL(ATC_IO_ERROR, NULL, "", "%s",
                            failure != NULL ? failure : atc_status_text(status));
    }
    return ATC_OK;
}

static atc_status read_parameters(sheet *self) {
    return check_answer(
        self, atc_plugin_parameters(self->plugin, &self->arena, &self->parameters, &self->count));
}

static atc_status apply_setting(const sheet *self, char *setting) {
    char *equals = strrchr(setting, '=');
    char *rest = NULL;
    const double value = equals != NULL ? strtod(equals + 1, &rest) : 0;
    if (equals == NULL || rest == equals + 1 || *rest != '\0' || !isfinite(value)) {
        return ATC_CLI_FAIL(ATC_INVALID_ARGUMENT, NULL, "write PARAMETER=NUMBER",
                            "--set cannot read \"%s\"", setting);
    }
    *equals = '\0';
    for (int32_t i = 0; i < self->count; i++) {
        const atc_plugin_parameter *parameter = &self->parameters[i];
        char id[16];
        (void)snprintf(id, sizeof id, "%lu", (unsigned long)parameter->id);
        if (parameter->read_only ||
            (strcasecmp(parameter->name, setting) != 0 && strcmp(id, setting) != 0)) {
            continue;
        }
        if (value < parameter->minimum || value > parameter->maximum) {
            return ATC_CLI_FAIL(ATC_INVALID_ARGUMENT, NULL, "",
                                "\"%s\" runs from %g to %g, not to %g", parameter->name,
                                parameter->minimum, parameter->maximum, value);
        }
        return check_answer(self, atc_plugin_set_parameter(self->plugin, parameter->id, value));
    }
    return ATC_CLI_FAIL(ATC_UNKNOWN_NAME, NULL, "without --set, this command lists them",
                        "the plugin has no parameter \"%s\" to set", setting);
}

static atc_status apply_settings(sheet *self, const char *settings) {
    ATC_TRY(read_parameters(self));
    char *list = atc_arena_copy_text(&self->arena, settings);
    char *rest = NULL;
    if (list == NULL) {
        return check_answer(self, ATC_OUT_OF_MEMORY);
    }
    for (char *item = strtok_r(list, ",", &rest); item != NULL; item = strtok_r(NULL, ",", &rest)) {
        ATC_TRY(apply_setting(self, item + strspn(item, " ")));
    }
    return ATC_OK;
}

static atc_status wait_for_window(const sheet *self) {
    const atc_status status = atc_plugin_show_window(self->plugin, true);
    if (status == ATC_NOT_FOUND) {
        return ATC_CLI_FAIL(status, NULL, "set DISPLAY", "there is no X11 display for the window");
    }
    if (status == ATC_UNSUPPORTED) {
        return ATC_CLI_FAIL(status, NULL, "use --set instead", "the plugin has no window");
    }
    atc_interrupt_catch();
    while (atc_plugin_status_of(self->plugin).window_open && !atc_interrupted()) {
        atc_sleep_microseconds(20000);
    }
    return check_answer(self, status);
}

// The first two fields are what a song holds.
static atc_status print_sheet_json(sheet *self) {
    const char *state = NULL;
    ATC_TRY(check_answer(self, atc_plugin_save_state(self->plugin, &self->arena, &state)));
    json_object *root = json_object_new_object();
    json_object *plugin = atc_plugin_info_json(atc_plugin_info_of(self->plugin));
    if (root == NULL || plugin == NULL) {
        return check_answer(self, ATC_OUT_OF_MEMORY);
    }
    json_object_object_del(plugin, "version");
    json_object_object_del(plugin, "kind");
    json_object_object_del(plugin, "path");
    put(root, "plugin", plugin);
    put(root, "state", json_object_new_string(state));
    put(root, "latency", json_object_new_int(atc_plugin_status_of(self->plugin).own_latency));
    put(root, "parameters", atc_plugin_parameters_json(self->parameters, self->count));
    return print_json(root);
}

static void print_sheet(const sheet *self) {
    const atc_plugin_info *info = atc_plugin_info_of(self->plugin);
    atc_print_line("%s %s, by %s", info->name, info->version, info->vendor);
    atc_print_line("%s %s %s, in %s", info->format, info->instrument ? "instrument" : "effect",
                   info->class_id, info->path);
    atc_print_line("Latency at 48 kHz: %d frames",
                   (int)atc_plugin_status_of(self->plugin).own_latency);
    int32_t names = 0;
    int32_t texts = 0;
    for (int32_t i = 0; i < self->count; i++) {
        names = atc_max32(names, atc_text_width(self->parameters[i].name));
        texts = atc_max32(texts, atc_text_width(self->parameters[i].text));
    }
    for (int32_t i = 0; i < self->count; i++) {
        const atc_plugin_parameter *parameter = &self->parameters[i];
        (void)printf("%10lu  ", (unsigned long)parameter->id);
        print_cell(parameter->name, names);
        print_cell(parameter->text, texts);
        atc_print_line("%g, from %g to %g%s", parameter->value, parameter->minimum,
                       parameter->maximum, parameter->read_only ? ", read only" : "");
    }
}

static atc_status fill_sheet(sheet *self, const plugins_job *job) {
    if (job->settings != NULL) {
        ATC_TRY(apply_settings(self, job->settings));
    }
    if (job->window) {
        ATC_TRY(wait_for_window(self));
    }
    ATC_TRY(read_parameters(self));
    if (job->json) {
        return print_sheet_json(self);
    }
    print_sheet(self);
    return ATC_OK;
}

static atc_status show_plugin(const plugins_job *job) {
    const atc_plugin_info *info = NULL;
    atc_host host;
    ATC_TRY(atc_host_resolve(NULL, &host));
    ATC_TRY(atc_plugins_find_named(atc_cli_plugins(), job->name, &info));
    const atc_plugin_request request = {
        .format = info->format,
        .class_id = info->class_id,
        .setup = {.host = &host, .sample_rate = 48000, .offline = true}};
    sheet self = {.arena = {.host = &host}};
    atc_instrument *instrument = NULL;
    ATC_TRY(atc_plugin_create_instrument(atc_cli_plugins(), &request, &instrument, &self.plugin));
    const atc_status status = fill_sheet(&self, job);
    atc_instrument_destroy(instrument);
    atc_arena_free(&self.arena);
    return status;
}

static int run_plugins(const atc_command *command, char **arguments) {
    plugins_job job = {0};
    const atc_option options[] = {
        {"--json", NULL, "print JSON; with a NAME, what a song needs", .flag = &job.json},
        {"--rescan", NULL, "ignore the cache", .flag = &job.rescan},
        {"--set", "P=N,...", "with a NAME: first set parameters, by name or id",
         .text = &job.settings},
        {"--window", NULL, "with a NAME: first show its window, until you close it",
         .flag = &job.window},
    };
    const atc_syntax syntax = {
        options, ATC_COUNT(options), .file = &job.name, .file_optional = true,
        .notes = "It looks in VST3_PATH, CLAP_PATH, ~/.vst3, ~/.clap and the system's folders.\n"
                 "A NAME, such as ZamVerb or clap:ZamVerb, shows one plugin and its parameters."};
    int exit_status = ATC_EXIT_OK;
    if (!atc_parse_arguments(command, &syntax, arguments, &exit_status)) {
        return exit_status;
    }
    if (job.name == NULL && (job.settings != NULL || job.window)) {
        return atc_usage_error(command, "--set and --window need a plugin's NAME");
    }
    atc_plugin_list list;
    if (atc_cli_plugins() == NULL ||
        atc_plugins_list(atc_cli_plugins(), job.rescan ? ATC_SCAN_ALL : ATC_SCAN_ONCE, &list) !=
            ATC_OK) {
        return ATC_CLI_FAIL(ATC_EXIT_FAILED, NULL, "", "out of memory");
    }
    const atc_status status = job.name != NULL ? show_plugin(&job) : list_plugins(&job);
    return status == ATC_OK ? ATC_EXIT_OK : ATC_EXIT_FAILED;
}

const atc_command atc_command_plugins = {
    "plugins",
    "[NAME] [--json] [OPTIONS]",
    "List the VST3 and CLAP plugins that are installed, or show one.",
    run_plugins,
};
