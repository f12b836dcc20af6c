// The tables that shape controllers, velocity and crossfades.
#include "sfz/draft.h"

// Curves 0 to 6 are built in, and any other is a straight line until a <curve> draws it.
static float built_in(int32_t index, int32_t step) {
    const float x = (float)step / 127;
    const float centred = (float)(step - 64) / (step < 64 ? 64.0F : 63.0F);
    switch (index) {
    case 1:
        return centred;
    case 2:
        return 1 - x;
    case 3:
        return -centred;
    case 4:
        return x * x;
    case 5:
        return sqrtf(x);
    case 6:
        return sqrtf(1 - x);
    default:
        return x;
    }
}

float *atc_sfz_curve(atc_sfz_shared *shared, int32_t index) {
    if (shared->curves[index] == NULL) {
        float *table = shared->curves[index] =
            atc_arena_allocate(shared->arena, ATC_MIDI_NUMBERS, sizeof *table);
        for (int32_t i = 0; table != NULL && i < ATC_MIDI_NUMBERS; i++) {
            table[i] = built_in(index, i);
        }
    }
    return shared->curves[index];
}

static float fade_at(atc_sfz_fade fade, int32_t step) {
    const int32_t gone = fade.rising ? step - fade.low : fade.high - step;
    const int32_t length = fade.high - fade.low;
    if (gone >= length) {
        return 1;
    }
    const float share = gone <= 0 ? 0 : (float)gone / (float)length;
    return fade.linear ? share : sqrtf(share);
}

const float *atc_sfz_fade_table(atc_sfz_shared *shared, atc_sfz_fade fade) {
    fade.source = fade.index = 0;
    atc_sfz_entry *entry = atc_sfz_pool_add(&shared->fade_tables, &fade, sizeof fade);
    if (entry == NULL) {
        return NULL;
    }
    if (entry->value == NULL) {
        float *table = atc_arena_allocate(shared->arena, ATC_MIDI_NUMBERS, sizeof *table);
        for (int32_t i = 0; table != NULL && i < ATC_MIDI_NUMBERS; i++) {
            table[i] = fade_at(fade, i);
        }
        entry->value = table;
    }
    return entry->value;
}

void atc_sfz_join_points(const float *points, float *table) {
    table[0] = isnan(points[0]) ? 0 : points[0];
    for (int32_t from = 0, to = 1; to < ATC_MIDI_NUMBERS; to++) {
        if (isnan(points[to]) && to < 127) {
            continue;
        }
        table[to] = isnan(points[to]) ? 1 : points[to];
        for (int32_t i = from + 1; i < to; i++) {
            table[i] =
                table[from] + (table[to] - table[from]) * (float)(i - from) / (float)(to - from);
        }
        from = to;
    }
}
