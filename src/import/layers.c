// When each layer enters as the intensity rises.
#include "import/job.h"

#include <math.h>

// Those that are not in stingers alone.
typedef struct layer_list {
    int32_t items[ATC_MAX_LAYERS];
    int32_t count;
} layer_list;

// A section without one of the alternative mixes plays its nearest, rather than nothing.
static void fill_mixes(atc_import_job *job, atc_import_section *section, const layer_list *music) {
    const atc_import_layer *layers = job->result.layers;
    const atc_import_section before = *section;
    for (int32_t k = 0; k < music->count; k++) {
        const int32_t wanted = music->items[k];
        int32_t nearest = -1;
        int32_t least = INT32_MAX;
        for (int32_t i = 0; i < before.stem_count; i++) {
            const int32_t own = before.stems[i].layer;
            const int32_t apart = layers[own].mix - layers[wanted].mix;
            const int32_t distance = apart < 0 ? -2 * apart - 1 : 2 * apart;
            if (atc_same_text(layers[own].group, layers[wanted].group) && distance < least) {
                least = distance;
                nearest = own;
            }
        }
        for (int32_t i = 0; least > 0 && i < before.stem_count; i++) {
            if (before.stems[i].layer == nearest) {
                atc_import_stem *stem = ATC_APPEND(job, section->stems, section->stem_count);
                *stem = before.stems[i];
                stem->layer = wanted;
                stem->shared = layers[nearest].id;
            }
        }
    }
}

static bool enters_before(const atc_import_layer *layers, int32_t a, int32_t b) {
    if (layers[a].group != NULL && layers[b].group != NULL) {
        return layers[a].mix < layers[b].mix;
    }
    return layers[a].rank != layers[b].rank ? layers[a].rank < layers[b].rank : a < b;
}

// Each loop's first layer always plays, so that no intensity is silent.
static void find_foundations(const atc_import *result, bool *always) {
    for (int32_t i = 0; i < result->section_count; i++) {
        const atc_import_section *section = &result->sections[i];
        int32_t first = section->stems[0].layer;
        bool covered = section->role != ATC_ROLE_LOOP && i > 0;
        for (int32_t j = 0; j < section->stem_count; j++) {
            const int32_t layer = section->stems[j].layer;
            covered |= always[layer] || result->layers[layer].group != NULL;
            first = enters_before(result->layers, layer, first) ? layer : first;
            always[layer] |= result->layers[layer].rank < 0;
        }
        always[first] |= !covered;
    }
}

static void spread_layers(atc_import_job *job, const layer_list *music) {
    atc_import *result = &job->result;
    atc_import_layer *layers = result->layers;
    bool *always = atc_job_allocate(job, (size_t)result->layer_count, sizeof *always);
    find_foundations(result, always);
    for (int32_t k = 0; k < music->count; k++) {
        const int32_t i = music->items[k];
        int32_t earlier = 0;
        int32_t count = 0;
        for (int32_t other = 0; other < music->count; other++) {
            const int32_t j = music->items[other];
            const bool peer = layers[i].group == NULL
                                  ? layers[j].group == NULL && !always[j]
                                  : atc_same_text(layers[i].group, layers[j].group);
            count += peer;
            earlier += peer && enters_before(layers, j, i);
        }
        if (count > 0 && (!always[i] || layers[i].group != NULL)) {
            layers[i].enters = round(100.0 * earlier / count) / 100;
            layers[i].reaches = round(100.0 * (earlier + 1) / count) / 100;
        }
    }
}

static atc_status count_layers(atc_import_job *job) {
    atc_import *result = &job->result;
    atc_job_text list = {.job = job};
    int32_t count = 0;
    for (int32_t i = 0; i < result->section_count; i++) {
        const atc_import_section *section = &result->sections[i];
        for (int32_t j = 0; section->role != ATC_ROLE_STINGER && j < section->stem_count; j++) {
            atc_import_layer *layer = &result->layers[section->stems[j].layer];
            if (!layer->in_music) {
                atc_job_print(&list, "%s%s", count++ == 0 ? "" : ", ", layer->id);
            }
            layer->in_music = true;
        }
    }
    if (count > ATC_MAX_LAYERS) {
        return ATC_FAIL(atc_job_about(job, NULL), ATC_LIMIT_EXCEEDED, "limit-exceeded",
                        "mix some together, and give a layer the same name in every section",
                        "there are %d layers, and %d is the most: %s", count, ATC_MAX_LAYERS,
                        list.text);
    }
    return ATC_OK;
}

atc_status atc_import_spread(atc_import_job *job) {
    atc_import *result = &job->result;
    ATC_TRY(count_layers(job));
    layer_list music = {0};
    for (int32_t i = 0; i < result->layer_count; i++) {
        if (result->layers[i].in_music) {
            music.items[music.count++] = i;
        }
    }
    for (int32_t i = 0; i < result->section_count; i++) {
        if (result->sections[i].role != ATC_ROLE_STINGER) {
            fill_mixes(job, &result->sections[i], &music);
        }
    }
    spread_layers(job, &music);
    return ATC_OK;
}
