// Making instruments and inserts.
#include "engine/materials.h"

#include "effects/builtin.h"
#include "song/digest.h"
#include "synth/channels.h"
#include "synth/fm_thrift.h"

#include <stdio.h>

static const char no_plugins[] = "this program cannot host plugins";

const atc_effect_setup *atc_rack_setup(const atc_rack *rack) {
    return &rack->setup;
}

const atc_plugin_provider *atc_rack_plugins(const atc_rack *rack) {
    return rack->plugins;
}

static const char *cause(atc_status status, const char *why) {
    return why[0] != '\0' ? why : atc_status_text(status);
}

static atc_status tell(atc_status status, const atc_song_track *track, atc_reporter *reporter,
                       const char *why) {
    if (status != ATC_OK) {
        atc_report_at(reporter, "tracks[%d].instrument", (int)track->index);
        atc_report_error(reporter, "cannot-play", "put that right, or mute the track",
                         "the instrument \"%s\" of track \"%s\" cannot play: %s",
                         track->instrument.name, track->name, cause(status, why));
    }
    return status;
}

static atc_status make_fm(const atc_rack *rack, const atc_song_instrument *wanted,
                          atc_instrument **made, char why[static 256]) {
    atc_host quiet = rack->host;
    quiet.report = NULL;
    atc_fm_options options = atc_fm_options_defaults();
    options.host = &quiet;
    options.sample_rate = rack->setup.sample_rate;
    options.cpu = rack->setup.cpu;
    options.voices = wanted->voice;
    options.voice_count = wanted->voice != NULL ? 1 : 0;
    const bool drums = wanted->voice == NULL && wanted->bank == ATC_DRUM_BANK;
    options.preset = wanted->preset == NULL && drums ? ATC_FM_KIT : wanted->preset;
    const atc_status status = atc_fm_create_thrifty(&options, made);
    if (status != ATC_OUT_OF_MEMORY && wanted->preset != NULL) {
        (void)snprintf(why, 256, "there is no preset \"%s\"", wanted->preset);
    }
    return status;
}

// It is dry: a song's reverb is an insert.
static atc_status make_sampler(const atc_rack *rack, const atc_song_instrument *wanted,
                               atc_bank *bank, atc_instrument **made) {
    atc_sampler_options options = atc_sampler_options_defaults();
    options.sample_rate = rack->setup.sample_rate;
    options.cpu = rack->setup.cpu;
    options.dry = true;
    options.bank_number = wanted->bank;
    options.program = wanted->program;
    return atc_sampler_create(bank, &options, made);
}

static atc_status make_instrument(atc_rack *rack, const atc_song_track *track,
                                  atc_rack_instrument *made, atc_rack_material **material,
                                  char why[static 256]) {
    const atc_song_instrument *wanted = &track->instrument;
    atc_zzfx_options zzfx = atc_zzfx_options_defaults();
    zzfx.sample_rate = rack->setup.sample_rate;
    switch (wanted->kind) {
    case ATC_SONG_SILENT:
        return ATC_OK;
    case ATC_SONG_FM:
        return make_fm(rack, wanted, &made->instrument, why);
    case ATC_SONG_ZZFX:
        ATC_TRY(atc_rack_find_material(rack, ATC_MATERIAL_ZZFX, wanted->zzfx, material, why));
        return atc_zzfx_create((*material)->sound, &zzfx, &made->instrument);
    case ATC_SONG_SAMPLER:
        ATC_TRY(atc_rack_find_material(rack, ATC_MATERIAL_BANK, wanted->file, material, why));
        return make_sampler(rack, wanted, (*material)->bank, &made->instrument);
    case ATC_SONG_PLUGIN:
        if (rack->plugins != NULL) {
            char owner[256];
            (void)snprintf(owner, sizeof owner, "track \"%.200s\"", track->name);
            atc_song_plugin plugin = wanted->plugin;
            plugin.owner = owner;
            return rack->plugins->create_instrument(rack->plugins->context, &plugin, &rack->setup,
                                                    made, why);
        }
        (void)snprintf(why, 256, "%s", no_plugins);
        return ATC_UNSUPPORTED;
    default:
        (void)snprintf(why, 256, "it is unsupported");
        return ATC_UNSUPPORTED;
    }
}

atc_status atc_rack_make_instrument(atc_rack *rack, const atc_song_track *track,
                                    atc_reporter *reporter, atc_rack_instrument *instrument,
                                    atc_rack_material **material) {
    char why[256] = "";
    *instrument = (atc_rack_instrument){0};
    *material = NULL;
    const atc_status status = make_instrument(rack, track, instrument, material, why);
    if (status != ATC_OK) {
        atc_rack_let_go(rack, *material);
        *instrument = (atc_rack_instrument){0};
        *material = NULL;
    }
    return tell(status, track, reporter, why);
}

static atc_status prepare_keys(atc_zzfx_sound *sound, const atc_song_track *track, bool any_key) {
    for (int32_t key = 0; key < ATC_MIDI_NUMBERS; key++) {
        if (any_key || track->digest->keys[key]) {
            ATC_TRY(atc_zzfx_prepare(sound, key));
        }
    }
    return ATC_OK;
}

static atc_status prepare_presets(atc_rack *rack, atc_rack_material *bank,
                                  const atc_song_track *track, char why[static 256]) {
    const atc_song_instrument *instrument = &track->instrument;
    ATC_TRY(atc_rack_load_preset(rack, bank, instrument->bank, instrument->program, why));
    for (int32_t i = 0; i < track->digest->program_count; i++) {
        const atc_song_program wanted = track->digest->programs[i];
        const atc_message select =
            atc_message_make(ATC_MESSAGE_CONTROL, 0, ATC_CC_BANK, (float)wanted.bank_select);
        const atc_message change = atc_message_make(ATC_MESSAGE_PROGRAM, 0, wanted.program, 0);
        atc_midi_channels channels;
        atc_channels_init(&channels, instrument->bank, instrument->program, NULL);
        if (wanted.bank_select >= 0) {
            atc_channels_apply(&channels, &select);
        }
        atc_channels_apply(&channels, &change);
        ATC_TRY(atc_rack_load_preset(rack, bank, channels.at[0].bank_number, channels.at[0].program,
                                     why));
    }
    return ATC_OK;
}

atc_status atc_rack_prepare(atc_rack *rack, atc_rack_material *material,
                            const atc_song_track *track, bool any_key, atc_reporter *reporter) {
    if (material == NULL) {
        return ATC_OK;
    }
    char why[256] = "";
    return tell(material->sound != NULL ? prepare_keys(material->sound, track, any_key)
                                        : prepare_presets(rack, material, track, why),
                track, reporter, why);
}

atc_status atc_rack_make_insert(atc_rack *rack, const atc_song_insert *insert, const char *owner,
                                atc_reporter *reporter, atc_effect **effect) {
    char why[256] = "";
    atc_status status = ATC_UNSUPPORTED;
    *effect = NULL;
    if (insert->builtin != NULL) {
        const atc_effect_type *type = atc_effect_type_find(insert->builtin);
        status = type == NULL ? ATC_OK : atc_builtin_effect_create(type, &rack->setup, effect);
    } else if (rack->plugins != NULL) {
        atc_song_plugin plugin = insert->plugin;
        plugin.owner = owner;
        status = rack->plugins->create_effect(rack->plugins->context, &plugin, &rack->setup, effect,
                                              why);
    } else {
        (void)snprintf(why, sizeof why, "%s", no_plugins);
    }
    if (status != ATC_OK) {
        *effect = NULL;
        return ATC_FAIL(reporter, status, "cannot-play", "put that right, or bypass it",
                        "the effect \"%s\" of %s cannot play: %s",
                        insert->builtin != NULL ? insert->builtin : insert->plugin.name, owner,
                        cause(status, why));
    }
    atc_rack_adjust(*effect, insert);
    return ATC_OK;
}

double atc_insert_setting(const atc_song_insert *insert, const atc_effect_parameter *parameter) {
    for (int32_t i = 0; i < insert->setting_count; i++) {
        if (strcmp(insert->settings[i].id, parameter->id) == 0) {
            return atc_effect_parameter_clamp(parameter, insert->settings[i].value);
        }
    }
    return parameter->default_value;
}

void atc_rack_adjust(atc_effect *effect, const atc_song_insert *insert) {
    if (effect == NULL) {
        return;
    }
    const atc_effect_type *type =
        insert->builtin == NULL ? NULL : atc_effect_type_find(insert->builtin);
    for (int32_t i = 0; type != NULL && i < type->parameter_count; i++) {
        atc_effect_set(effect, (uint32_t)i, atc_insert_setting(insert, &type->parameters[i]));
    }
    atc_effect_set_bypass(effect, insert->bypass);
}

atc_status atc_rack_load_audio(atc_rack *rack, const char *path, atc_reporter *reporter,
                               atc_rack_audio *audio) {
    char why[256] = "";
    *audio = (atc_rack_audio){0};
    const atc_status status =
        atc_rack_find_material(rack, ATC_MATERIAL_AUDIO, path, &audio->material, why);
    if (status != ATC_OK) {
        return ATC_FAIL(reporter, status, "cannot-play", "put that right, or mute the track",
                        "the clip \"%s\" cannot play: %s", path, cause(status, why));
    }
    audio->samples = audio->material->samples;
    audio->frames = audio->material->frames;
    return ATC_OK;
}
