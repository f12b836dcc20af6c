#include "director/choice.h"

#include "base/bits.h"
#include "base/random.h"

static double weight_of(const atc_plan_choice *choice, uint64_t excluded, int32_t index) {
    if (atc_has_bit(excluded, index)) {
        return 0;
    }
    return choice->order == ATC_ORDER_RANDOM ? (double)choice->weights[index] : 1;
}

int32_t atc_choice_peek(const atc_plan_choice *choice, const atc_choice_state *states,
                        uint64_t seed) {
    if (choice->count <= 1) {
        return 0;
    }
    const atc_choice_state *state = &states[choice->state];
    if (choice->order == ATC_ORDER_SEQUENCE) {
        return state->picks == 0 ? 0 : (state->last + 1) % choice->count;
    }
    const uint64_t excluded = state->dealt | (state->picks == 0 ? 0 : atc_bit(state->last));
    double total = 0;
    for (int32_t i = 0; i < choice->count; i++) {
        total += weight_of(choice, excluded, i);
    }
    uint64_t random = atc_hash_combine(atc_hash_combine(seed, choice->salt), state->picks);
    double point = atc_random_unit(&random) * total;
    int32_t pick = 0;
    for (int32_t i = 0; i < choice->count && point >= 0; i++) {
        const double weight = weight_of(choice, excluded, i);
        pick = weight > 0 ? i : pick;
        point -= weight;
    }
    return pick;
}

void atc_choice_commit(const atc_plan_choice *choice, atc_choice_state *states, int32_t pick) {
    if (choice->count <= 1) {
        return;
    }
    atc_choice_state *state = &states[choice->state];
    state->picks = state->picks == UINT32_MAX ? 1 : state->picks + 1;
    state->last = pick;
    if (choice->order == ATC_ORDER_SHUFFLE) {
        const uint64_t all = UINT64_MAX >> (uint32_t)(ATC_MAX_CHOICES - choice->count);
        state->dealt = (state->dealt | atc_bit(pick)) == all ? 0 : state->dealt | atc_bit(pick);
    }
}

void atc_archive_choice(atc_archive *archive, atc_choice_state *state, int32_t count) {
    int64_t picks = state->picks;
    atc_archive_int64(archive, &picks, 0, UINT32_MAX);
    state->picks = (uint32_t)picks;
    if (picks > 0) {
        state->last = atc_archive_small(archive, state->last, count - 1);
        atc_archive_bits(archive, &state->dealt);
    }
}
