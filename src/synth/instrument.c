#include "attacca/instrument.h"

#include "base/host.h"
#include "base/memory.h"
#include "base/sized.h"
#include "base/util.h"

struct atc_instrument {
    atc_host host;
    atc_instrument_def def;
};

atc_status atc_instrument_create(const atc_instrument_def *def, atc_instrument **instrument) {
    if (instrument == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *instrument = NULL;
    atc_instrument made = {.def = atc_instrument_def_defaults()};
    ATC_TRY(atc_sized_read(&made.def, sizeof made.def, def));
    if (made.def.render == NULL || made.def.sample_rate < ATC_MIN_SAMPLE_RATE ||
        made.def.sample_rate > ATC_MAX_SAMPLE_RATE) {
        return ATC_INVALID_ARGUMENT;
    }
    ATC_TRY(atc_host_resolve(made.def.host, &made.host));
    made.def.host = NULL;
    *instrument = atc_allocate(&made.host, 1, sizeof made);
    if (*instrument == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    **instrument = made;
    return ATC_OK;
}

void atc_instrument_destroy(atc_instrument *instrument) {
    if (instrument == NULL) {
        return;
    }
    if (instrument->def.destroy != NULL) {
        instrument->def.destroy(instrument->def.context);
    }
    const atc_host host = instrument->host;
    atc_release(&host, instrument);
}

void atc_instrument_render(atc_instrument *instrument, const atc_message *messages,
                           size_t message_count, float *out, size_t frames) {
    if (instrument == NULL) {
        if (out != NULL) {
            memset(out, 0, frames * 2 * sizeof *out);
        }
        return;
    }
    const atc_instrument_block block = {.size = sizeof block,
                                        .messages = messages,
                                        .message_count = messages == NULL ? 0 : message_count,
                                        .out = out,
                                        .frames = out == NULL ? 0 : frames};
    instrument->def.render(instrument->def.context, &block);
}

bool atc_instrument_is_sounding(const atc_instrument *instrument) {
    return instrument != NULL && instrument->def.is_sounding != NULL &&
           instrument->def.is_sounding(instrument->def.context);
}

int32_t atc_instrument_sample_rate(const atc_instrument *instrument) {
    return instrument == NULL ? 0 : instrument->def.sample_rate;
}

void atc_instrument_stats_sized(const atc_instrument *instrument, atc_instrument_stats *stats,
                                size_t size) {
    // A caller's instrument may have been compiled with a longer struct than ours.
    union {
        atc_instrument_stats stats;
        char room[512];
    } ours = {.room = {0}};
    if (instrument != NULL && instrument->def.get_stats != NULL) {
        instrument->def.get_stats(instrument->def.context, &ours.stats);
    }
    if (stats != NULL) {
        atc_sized_write(stats, size, &ours, sizeof ours);
    }
}
