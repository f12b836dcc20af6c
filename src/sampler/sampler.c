#include "sampler/sampler.h"

#include "base/maths.h"
#include "base/sized.h"

#define MOST_GAIN_DB 24

static void render(void *context, const atc_instrument_block *block) {
    atc_render_between_messages(context, block, atc_sampler_mix, atc_sampler_apply);
}

static bool is_sounding(const void *context) {
    const atc_sampler *sampler = context;
    return sampler->pool.count > 0 ||
           (!sampler->stage.dry &&
            (atc_reverb_is_sounding(sampler->reverb) || atc_chorus_is_sounding(sampler->chorus)));
}

static void get_stats(const void *context, atc_instrument_stats *stats) {
    const atc_sampler *sampler = context;
    atc_voice_pool_get_stats(&sampler->pool, stats);
    stats->missing_notes = sampler->missing_notes;
}

static void destroy(void *context) {
    atc_sampler *sampler = context;
    atc_bank *bank = sampler->bank;
    atc_arena_free(&sampler->arena);
    atc_release(&bank->host, sampler);
    atc_bank_close(bank);
}

static void end_voice(void *owner, atc_pool_voice *voice) {
    const atc_sampler *sampler = owner;
    atc_sampled_voice_end((atc_sampled_voice *)voice, &sampler->stage);
}

static atc_status add_effects(atc_sampler *sampler, int32_t sample_rate, atc_cpu cpu) {
    const atc_reverb_settings hall = {.size = 0.6F, .damping = 0.4F, .width = 0.9F};
    const atc_chorus_settings ensemble = {
        .hertz = 0.4F, .delay_seconds = 0.008F, .depth_seconds = 0.005F, .width = 1};
    sampler->reverb = atc_reverb_create(&sampler->arena, sample_rate, cpu, hall);
    sampler->chorus = atc_chorus_create(&sampler->arena, sample_rate, ensemble);
    return sampler->reverb != NULL && sampler->chorus != NULL ? ATC_OK : ATC_OUT_OF_MEMORY;
}

static atc_status build(atc_sampler *sampler, const atc_sampler_options *options,
                        atc_instrument **instrument) {
    atc_cpu cpu = ATC_CPU_BEST;
    ATC_TRY(atc_cpu_resolve(options->cpu, &cpu));
    sampler->kernels = atc_row_kernels_for(cpu);
    sampler->random = sampler->seed = options->seed;
    sampler->stage.sample_rate = (float)options->sample_rate;
    sampler->stage.gain = (float)atc_gain_from_db(options->gain_db);
    sampler->stage.dry = options->dry;
    atc_channels_init(&sampler->stage.channels, options->bank_number, options->program,
                      sampler->bank->first_controllers);
    for (int32_t i = 0; i < ATC_MIDI_CHANNELS; i++) {
        sampler->stage.channel_gains[i] = atc_ramp_holding(1);
    }
    ATC_TRY(atc_voice_pool_init(&sampler->pool, &sampler->arena, options->polyphony,
                                sizeof(atc_sampled_voice), end_voice, sampler));
    sampler->scratch = atc_arena_allocate(&sampler->arena, ATC_PLAYHEAD_SCRATCH, sizeof(float));
    sampler->turns = atc_arena_allocate(&sampler->arena, (size_t)sampler->bank->region_count,
                                        sizeof *sampler->turns);
    if (sampler->scratch == NULL || sampler->turns == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    if (!options->dry) {
        ATC_TRY(add_effects(sampler, options->sample_rate, cpu));
    }
    atc_instrument_def def = atc_instrument_def_defaults();
    def.host = &sampler->bank->host;
    def.sample_rate = options->sample_rate;
    def.context = sampler;
    def.render = render;
    def.is_sounding = is_sounding;
    def.get_stats = get_stats;
    def.destroy = destroy;
    return atc_instrument_create(&def, instrument);
}

static bool is_valid(const atc_sampler_options *options) {
    return options->sample_rate >= ATC_MIN_SAMPLE_RATE &&
           options->sample_rate <= ATC_MAX_SAMPLE_RATE && options->gain_db <= MOST_GAIN_DB &&
           options->bank_number >= 0 && options->bank_number <= UINT16_MAX &&
           options->program >= -1 && options->program < ATC_MIDI_NUMBERS;
}

atc_status atc_sampler_create(atc_bank *bank, const atc_sampler_options *options,
                              atc_instrument **sampler) {
    if (sampler == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *sampler = NULL;
    atc_sampler_options chosen = atc_sampler_options_defaults();
    ATC_TRY(atc_sized_read(&chosen, sizeof chosen, options));
    if (bank == NULL || !is_valid(&chosen)) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_sampler *made = atc_allocate(&bank->host, 1, sizeof *made);
    if (made == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    atc_bank_hold(bank);
    made->bank = bank;
    made->arena.host = &bank->host;
    const atc_status status = build(made, &chosen, sampler);
    if (status != ATC_OK) {
        destroy(made);
    }
    return status;
}
