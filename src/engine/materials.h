// The inside of the rack: what it has loaded, each thing once.
#ifndef ATC_ENGINE_MATERIALS_H
#define ATC_ENGINE_MATERIALS_H

#include "attacca/sampler.h"
#include "engine/file_stamp.h"
#include "engine/rack.h"

#include <pthread.h>
#include <stdatomic.h>

#define ATC_MATERIAL_LISTS 1024

typedef enum atc_material_kind {
    ATC_MATERIAL_BANK,
    ATC_MATERIAL_ZZFX,
    ATC_MATERIAL_AUDIO,
} atc_material_kind;

struct atc_rack_material {
    atc_rack_material *next;
    atc_material_kind kind;
    int32_t holders;
    atc_file_stamp stamp;
    atc_bank *bank;
    atomic_bool lacks_samples; // the bank has warned of one that it cannot read
    atc_zzfx_sound *sound;
    float *samples;
    int64_t frames;
    char key[]; // a path, or ZzFX parameters
};

struct atc_rack {
    atc_host host;
    atc_effect_setup setup;
    const atc_plugin_provider *plugins;

    pthread_mutex_t lock;                             // over the rest, and over loading
    atc_rack_material *materials[ATC_MATERIAL_LISTS]; // by the hash of the key
    // Banks and sounds report to this. It keeps an error as `why`, for a message that names the
    // track, and passes warnings on.
    atc_host loading_host;
    char why[256];
    bool lost_sample;
};

// Adds a holder.
atc_status atc_rack_find_material(atc_rack *rack, atc_material_kind kind, const char *key,
                                  atc_rack_material **material, char why[static 256]);

atc_status atc_rack_load_preset(atc_rack *rack, atc_rack_material *bank, int32_t bank_number,
                                int32_t program, char why[static 256]);

#endif
