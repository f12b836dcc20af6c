#include "effects/chain.h"

int32_t atc_effect_chain_latency(const atc_effect_chain *chain) {
    int32_t latency = 0;
    for (int32_t i = 0; i < chain->count; i++) {
        latency += chain->effects[i] != NULL ? chain->effects[i]->latency : 0;
    }
    return latency;
}

void atc_effect_chain_process(const atc_effect_chain *chain, const atc_effect_context *context,
                              float *left, float *right, int32_t frames) {
    int32_t latency = 0;
    for (int32_t i = 0; i < chain->count; i++) {
        atc_effect *effect = chain->effects[i];
        if (effect != NULL) {
            const atc_effect_context delayed =
                atc_effect_context_after(context, -latency, effect->setup.sample_rate);
            atc_effect_process(effect, &delayed, left, right, frames);
            latency += effect->latency;
        }
    }
}

void atc_effect_chain_reset(const atc_effect_chain *chain) {
    for (int32_t i = 0; i < chain->count; i++) {
        if (chain->effects[i] != NULL) {
            atc_effect_reset(chain->effects[i]);
        }
    }
}

bool atc_effect_chain_is_sounding(const atc_effect_chain *chain) {
    for (int32_t i = 0; i < chain->count; i++) {
        if (chain->effects[i] != NULL && atc_effect_is_sounding(chain->effects[i])) {
            return true;
        }
    }
    return false;
}

int32_t atc_effect_chain_find_failure(const atc_effect_chain *chain) {
    for (int32_t i = 0; i < chain->count; i++) {
        if (chain->effects[i] != NULL && atc_effect_failure(chain->effects[i]) != NULL) {
            return i;
        }
    }
    return -1;
}
