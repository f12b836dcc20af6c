#include "sampler/bank.h"

#include "base/cpu.h"
#include "base/host.h"
#include "base/sized.h"

#include <stdlib.h>

static int64_t place_of(int32_t bank_number, int32_t program) {
    return (int64_t)bank_number * 65536 + program;
}

typedef struct ranked_preset {
    atc_preset preset;
    int64_t place;
    int32_t index;
} ranked_preset;

static int compare_presets(const void *one, const void *other) {
    const ranked_preset *a = one;
    const ranked_preset *b = other;
    if (a->place != b->place) {
        return a->place < b->place ? -1 : 1;
    }
    return a->index - b->index;
}

static atc_status sort_presets(atc_bank *bank) {
    ranked_preset *ranked = atc_allocate(&bank->host, (size_t)bank->preset_count, sizeof *ranked);
    if (ranked == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < bank->preset_count; i++) {
        const atc_preset *preset = &bank->presets[i];
        ranked[i] = (ranked_preset){*preset, place_of(preset->bank_number, preset->program), i};
        bank->region_count += preset->region_count;
    }
    qsort(ranked, (size_t)bank->preset_count, sizeof *ranked, compare_presets);
    for (int32_t i = 0; i < bank->preset_count; i++) {
        bank->presets[i] = ranked[i].preset;
    }
    atc_release(&bank->host, ranked);
    return ATC_OK;
}

static atc_status fill(atc_bank *bank, const char *path, bool on_demand) {
    bank->reporter.file = atc_arena_copy_text(&bank->arena, path);
    if (bank->reporter.file == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    ATC_TRY(bank->format->read(bank, path));
    bank->reporter.place[0] = '\0';
    bank->reporter.line = 0;
    ATC_TRY(sort_presets(bank));
    return on_demand ? ATC_OK : atc_bank_load_all(bank);
}

atc_status atc_bank_open_as(const atc_bank_format *format, const char *path,
                            const atc_bank_options *options, atc_bank **bank) {
    if (bank == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *bank = NULL;
    if (path == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_bank_options chosen = atc_bank_options_defaults();
    atc_host host;
    atc_cpu cpu = ATC_CPU_BEST;
    ATC_TRY(atc_sized_read(&chosen, sizeof chosen, options));
    ATC_TRY(atc_host_resolve(chosen.host, &host));
    ATC_TRY(atc_cpu_resolve(chosen.cpu, &cpu));
    atc_bank *made = atc_allocate(&host, 1, sizeof *made);
    if (made == NULL) {
        return atc_explain_memory(&host, path, ATC_OUT_OF_MEMORY);
    }
    made->name = "";
    made->host = host;
    made->arena.host = &made->host;
    made->reporter.host = &made->host;
    made->cpu = cpu;
    made->format = format;
    made->memory_limit = chosen.memory_limit;
    atc_bank_hold(made);
    const atc_status status = fill(made, path, chosen.on_demand);
    if (status != ATC_OK) {
        const bool explained = made->reporter.errors > 0;
        atc_bank_close(made);
        return explained ? status : atc_explain_memory(&host, path, status);
    }
    *bank = made;
    return ATC_OK;
}

void atc_bank_hold(atc_bank *bank) {
    atomic_fetch_add(&bank->holders, 1);
}

void atc_bank_close_format(atc_bank *bank) {
    if (bank->format != NULL && bank->format->close != NULL) {
        bank->format->close(bank);
    }
    bank->format = NULL;
}

void atc_bank_close(atc_bank *bank) {
    if (bank == NULL || atomic_fetch_sub(&bank->holders, 1) > 1) {
        return;
    }
    atc_bank_close_format(bank);
    for (int32_t i = 0; i < bank->sample_count; i++) {
        atc_release(&bank->host, bank->samples[i].audio.data);
    }
    atc_arena_free(&bank->arena);
    const atc_host host = bank->host;
    atc_release(&host, bank);
}

bool atc_bank_may_warn(atc_bank *bank) {
    if (bank->reporter.warnings == ATC_MAX_BANK_WARNINGS) {
        atc_report_warning(&bank->reporter, "more-warnings", "mend these first",
                           "further warnings about this bank are left out");
    }
    return bank->reporter.warnings < ATC_MAX_BANK_WARNINGS;
}

// The first preset from this place on if it is in the same bank, or else null.
static const atc_preset *find_from(const atc_bank *bank, int32_t bank_number, int32_t program) {
    int32_t low = 0;
    int32_t high = bank->preset_count;
    while (low < high) {
        const int32_t middle = (low + high) / 2;
        const atc_preset *preset = &bank->presets[middle];
        if (place_of(preset->bank_number, preset->program) < place_of(bank_number, program)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const bool found = low < bank->preset_count && bank->presets[low].bank_number == bank_number;
    return found ? &bank->presets[low] : NULL;
}

const atc_preset *atc_bank_choose(const atc_bank *bank, int32_t bank_number, int32_t program) {
    const atc_preset *preset = find_from(bank, bank_number, program);
    if (preset != NULL && preset->program == program) {
        return preset;
    }
    const bool drums = bank_number == ATC_DRUM_BANK;
    preset = drums ? find_from(bank, ATC_DRUM_BANK, 0) : find_from(bank, 0, program);
    return preset != NULL && (drums || preset->program == program) ? preset : &bank->presets[0];
}

atc_status atc_bank_info_sized(const atc_bank *bank, atc_bank_info *info, size_t size) {
    if (bank == NULL || info == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_bank_info ours = {.name = bank->name,
                                .preset_count = bank->preset_count,
                                .region_count = bank->region_count,
                                .sample_count = bank->sample_count,
                                .loaded_samples = bank->loaded_samples,
                                .loaded_bytes = bank->loaded_bytes};
    atc_sized_write(info, size, &ours, sizeof ours);
    return ATC_OK;
}

atc_status atc_bank_preset_sized(const atc_bank *bank, int32_t index, atc_preset_info *info,
                                 size_t size) {
    if (bank == NULL || info == NULL || index < 0 || index >= bank->preset_count) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_preset *preset = &bank->presets[index];
    atc_preset_info ours = {.name = preset->name,
                            .bank_number = preset->bank_number,
                            .program = preset->program,
                            .region_count = preset->region_count,
                            .loaded = true};
    for (int32_t i = 0; ours.loaded && i < preset->region_count; i++) {
        ours.loaded = atc_bank_audio(bank, preset->regions[i].sample) != NULL;
    }
    atc_sized_write(info, size, &ours, sizeof ours);
    return ATC_OK;
}
