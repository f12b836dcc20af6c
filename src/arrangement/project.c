#include "arrangement/project.h"

#include "base/host.h"
#include "base/sized.h"
#include "plan/music.h"

static bool is_named(const char *own, const char *name) {
    return own != NULL && name != NULL && strcmp(own, name) == 0;
}

int32_t atc_project_find_layer(const atc_project *project, const char *name) {
    for (int32_t i = 0; i < project->def.layer_count; i++) {
        if (is_named(project->def.layers[i].name, name)) {
            return i;
        }
    }
    return -1;
}

int32_t atc_project_find_section(const atc_project *project, const char *name) {
    for (int32_t i = 0; i < project->def.section_count; i++) {
        if (is_named(project->def.sections[i].name, name)) {
            return i;
        }
    }
    return -1;
}

int32_t atc_project_find_voice(const atc_project *project, const char *name) {
    for (int32_t low = 0, high = project->def.voice_count; name != NULL && low < high;) {
        const int32_t middle = (low + high) / 2;
        const int order = strcmp(project->def.voices[middle].name, name);
        if (order == 0) {
            return middle;
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    return -1;
}

atc_status atc_project_load(atc_project_loader *load, const void *source, const char *path,
                            const atc_host *host, atc_project **project) {
    if (project == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *project = NULL;
    atc_host resolved;
    ATC_TRY(atc_host_resolve(host, &resolved));
    atc_reporter reporter = {.host = &resolved, .file = path};
    const atc_status status = load(source, &reporter, project);
    if (status == ATC_OUT_OF_MEMORY) {
        atc_report_out_of_memory(&reporter);
    }
    return status;
}

static atc_status load_def(const void *def, atc_reporter *reporter, atc_project **project) {
    return atc_project_compile(def, reporter, project);
}

atc_status atc_project_create(const atc_project_def *def, const atc_host *host,
                              atc_project **project) {
    return atc_project_load(load_def, def, NULL, host, project);
}

void atc_project_close(atc_project *project) {
    if (project != NULL && atomic_fetch_sub(&project->holders, 1) == 1) {
        const atc_host host = project->host;
        atc_arena_free(&project->arena);
        atc_release(&host, project);
    }
}

atc_status atc_project_def_sized(const atc_project *project, atc_project_def *def, size_t size) {
    if (project == NULL || def == NULL || size < sizeof def->size) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_sized_write(def, size, &project->def, sizeof project->def);
    def->size = (uint32_t)size;
    return ATC_OK;
}

atc_status atc_project_layer_sized(const atc_project *project, int32_t index,
                                   atc_project_layer *layer, size_t size) {
    if (project == NULL || layer == NULL || size < sizeof layer->size || index < 0 ||
        index >= project->def.layer_count) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_sized_write(layer, size, &project->def.layers[index], sizeof *layer);
    layer->size = (uint32_t)size;
    return ATC_OK;
}

atc_status atc_project_section_sized(const atc_project *project, int32_t index,
                                     atc_project_section *section, size_t size) {
    if (project == NULL || section == NULL || size < sizeof section->size || index < 0 ||
        index >= project->def.section_count) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_sized_write(section, size, &project->def.sections[index], sizeof *section);
    section->size = (uint32_t)size;
    return ATC_OK;
}
