#include "engine/materials.h"

#include "audiofile/reader.h"
#include "base/cpu.h"
#include "base/host.h"
#include "base/random.h"
#include "dsp/resampler.h"

#include <stdio.h>

enum {
    RESAMPLED_FRAMES = 1 << 16 // at a time
};

static void keep_error(void *context, const atc_diagnostic *diagnostic) {
    atc_rack *rack = context;
    rack->lost_sample |= strstr(diagnostic->id, "-sample") != NULL ||
                         strcmp(diagnostic->id, "empty-bank") == 0 ||
                         strcmp(diagnostic->id, "more-warnings") == 0;
    if (diagnostic->severity == ATC_SEVERITY_ERROR) {
        (void)snprintf(rack->why, sizeof rack->why, "%s", diagnostic->message);
    } else if (rack->host.report != NULL) {
        rack->host.report(rack->host.report_context, diagnostic);
    }
}

atc_status atc_rack_create(const atc_rack_options *options, int32_t sample_rate, bool offline,
                           atc_rack **rack) {
    *rack = NULL;
    atc_host host;
    atc_cpu cpu = ATC_CPU_SCALAR;
    ATC_TRY(atc_host_resolve(options->host, &host));
    ATC_TRY(atc_cpu_resolve(options->cpu, &cpu));
    atc_rack *made = atc_allocate(&host, 1, sizeof *made);
    if (made == NULL || pthread_mutex_init(&made->lock, NULL) != 0) {
        atc_release(&host, made);
        return ATC_OUT_OF_MEMORY;
    }
    made->host = made->loading_host = host;
    made->loading_host.report = keep_error;
    made->loading_host.report_context = made;
    made->setup = (atc_effect_setup){.host = &made->host,
                                     .cpu = cpu,
                                     .sample_rate = sample_rate,
                                     .max_frames = ATC_RACK_FRAMES,
                                     .offline = offline};
    made->plugins = options->plugins;
    *rack = made;
    return ATC_OK;
}

static void free_material(atc_rack *rack, atc_rack_material *material) {
    atc_bank_close(material->bank);
    atc_zzfx_close(material->sound);
    atc_release(&rack->host, material->samples);
    atc_release(&rack->host, material);
}

static void tidy_list(atc_rack *rack, atc_rack_material **link) {
    while (*link != NULL) {
        atc_rack_material *material = *link;
        if (material->holders > 0) {
            link = &material->next;
        } else {
            *link = material->next;
            free_material(rack, material);
        }
    }
}

void atc_rack_tidy(atc_rack *rack) {
    (void)pthread_mutex_lock(&rack->lock);
    for (size_t i = 0; i < ATC_MATERIAL_LISTS; i++) {
        tidy_list(rack, &rack->materials[i]);
    }
    (void)pthread_mutex_unlock(&rack->lock);
}

void atc_rack_destroy(atc_rack *rack) {
    if (rack != NULL) {
        const atc_host host = rack->host;
        atc_rack_tidy(rack);
        (void)pthread_mutex_destroy(&rack->lock);
        atc_release(&host, rack);
    }
}

void atc_rack_let_go(atc_rack *rack, atc_rack_material *material) {
    if (material != NULL) {
        (void)pthread_mutex_lock(&rack->lock);
        material->holders--;
        (void)pthread_mutex_unlock(&rack->lock);
    }
}

bool atc_rack_is_stale(const atc_rack_material *material) {
    return material != NULL && material->kind != ATC_MATERIAL_ZZFX &&
           !atc_same_stamp(material->stamp, atc_file_stamp_of(material->key));
}

bool atc_rack_lacks_samples(const atc_rack_material *material) {
    return material != NULL && material->lacks_samples;
}

static atc_status resample(atc_rack *rack, atc_arena *arena, atc_rack_material *audio,
                           int32_t from_rate) {
    const int32_t rate = rack->setup.sample_rate;
    const atc_resampler *resampler = NULL;
    ATC_TRY(atc_resampler_create(arena, from_rate, rate, rack->setup.cpu, &resampler));
    const int64_t margin = atc_resampler_reach(resampler) + 1;
    const int64_t frames = (audio->frames * rate + from_rate - 1) / from_rate;
    float *padded =
        atc_arena_allocate(arena, (size_t)(audio->frames + 2 * margin), sizeof(float[2]));
    if (padded == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    memcpy(padded + 2 * margin, audio->samples, (size_t)audio->frames * sizeof(float[2]));
    atc_release(&rack->host, audio->samples);
    audio->samples = atc_allocate_raw(&rack->host, (size_t)frames, sizeof(float[2]));
    audio->frames = frames;
    for (int64_t done = 0; audio->samples != NULL && done < frames; done += RESAMPLED_FRAMES) {
        atc_resampler_run(resampler, padded, -margin, audio->samples + 2 * done, done,
                          (int32_t)atc_min64(frames - done, RESAMPLED_FRAMES));
    }
    return audio->samples != NULL ? ATC_OK : ATC_OUT_OF_MEMORY;
}

static atc_status load_audio(atc_rack *rack, atc_rack_material *audio) {
    atc_audiofile_info info;
    ATC_TRY(atc_audiofile_load(&rack->host, audio->key, &info, &audio->samples, rack->why));
    audio->frames = info.frames;
    if (info.sample_rate == rack->setup.sample_rate || info.frames == 0) {
        return ATC_OK;
    }
    atc_arena arena = {.host = &rack->host};
    const atc_status status = resample(rack, &arena, audio, info.sample_rate);
    atc_arena_free(&arena);
    return status;
}

static atc_status load(atc_rack *rack, atc_rack_material *material) {
    if (material->kind == ATC_MATERIAL_ZZFX) {
        return atc_zzfx_open(material->key, &rack->loading_host, &material->sound);
    }
    material->stamp = atc_file_stamp_of(material->key);
    if (material->kind == ATC_MATERIAL_AUDIO) {
        return load_audio(rack, material);
    }
    atc_bank_options options = atc_bank_options_defaults();
    options.host = &rack->loading_host;
    options.on_demand = true;
    options.cpu = rack->setup.cpu;
    return atc_bank_open(material->key, &options, &material->bank);
}

static atc_status find(atc_rack *rack, atc_material_kind kind, const char *key,
                       atc_rack_material **found) {
    atc_rack_material **list = &rack->materials[atc_hash_text(key) % ATC_MATERIAL_LISTS];
    for (*found = *list; *found != NULL; *found = (*found)->next) {
        if ((*found)->kind == kind && strcmp((*found)->key, key) == 0 &&
            !atc_rack_is_stale(*found)) {
            (*found)->holders++;
            return ATC_OK;
        }
    }
    const size_t key_size = strlen(key) + 1;
    atc_rack_material *material = atc_allocate(&rack->host, 1, sizeof *material + key_size);
    if (material == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    *material = (atc_rack_material){.next = *list, .kind = kind, .holders = 1};
    memcpy(material->key, key, key_size);
    const atc_status status = load(rack, material);
    if (status == ATC_OK) {
        material->lacks_samples = rack->lost_sample;
        *found = *list = material;
    } else {
        free_material(rack, material);
    }
    return status;
}

static void begin_loading(atc_rack *rack) {
    (void)pthread_mutex_lock(&rack->lock);
    rack->why[0] = '\0';
    rack->lost_sample = false;
}

static atc_status end_loading(atc_rack *rack, atc_status status, char why[static 256]) {
    memcpy(why, rack->why, sizeof rack->why);
    (void)pthread_mutex_unlock(&rack->lock);
    return status;
}

atc_status atc_rack_find_material(atc_rack *rack, atc_material_kind kind, const char *key,
                                  atc_rack_material **material, char why[static 256]) {
    begin_loading(rack);
    return end_loading(rack, find(rack, kind, key, material), why);
}

atc_status atc_rack_load_preset(atc_rack *rack, atc_rack_material *bank, int32_t bank_number,
                                int32_t program, char why[static 256]) {
    begin_loading(rack);
    const atc_status status = atc_bank_load_preset(bank->bank, bank_number, program);
    if (rack->lost_sample) {
        bank->lacks_samples = true;
    }
    return end_loading(rack, status, why);
}
