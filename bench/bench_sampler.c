// The sampler beside FluidSynth (fourth-order interpolation, one core) on keep_on_rolling.mid, at
// 48 kHz in blocks of 512 frames, both with 256 voices. They take turns, a second each, and each
// second counts with its least time. Arguments name other banks.
#include "measure.h"

#include "attacca/sampler.h"
#include "base/cpu.h"
#include "base/util.h"
#include "sampler/fluid_peer.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BLOCK = 512,
    TURN_BLOCKS = 94,
    TURN = BLOCK * TURN_BLOCKS,
    MAX_TURNS = 256,
    POLYPHONY = 256,
    ROUNDS = 2,
    MAX_PLAYERS = 5
};

typedef struct player {
    atc_cpu cpu;
    fluid_peer *peer; // or else
    atc_instrument *sampler;
    size_t next;
    double voices; // summed over the blocks of one round
    double least[MAX_TURNS];
} player;

static void take_turn(player *each, const midi_score *score, size_t turn, bool first_round) {
    static float out[2 * BLOCK];
    const double start = thread_microseconds();
    for (size_t frame = turn * TURN; frame < (turn + 1) * TURN; frame += BLOCK) {
        atc_instrument_stats stats = {0};
        if (each->peer != NULL) {
            fluid_peer_play(each->peer, score, &each->next, frame, out, BLOCK);
            stats.voices = fluid_peer_voices(each->peer);
        } else {
            score_play(score, &each->next, each->sampler, frame, out, BLOCK);
            atc_instrument_get_stats(each->sampler, &stats);
        }
        each->voices += first_round ? stats.voices : 0;
    }
    const double taken = thread_microseconds() - start;
    each->least[turn] = first_round || taken < each->least[turn] ? taken : each->least[turn];
}

static void print_rows(const player *players, size_t count, size_t turns) {
    double peer_time = 0;
    for (size_t i = 0; i < count; i++) {
        double time = 0;
        for (size_t turn = 0; turn < turns; turn++) {
            time += players[i].least[turn];
        }
        peer_time = i == 0 ? time : peer_time;
        printf("  %-12s %12.0f %12.1f %20.2f %9.1fx\n",
               i == 0 ? "FluidSynth" : atc_cpu_name(players[i].cpu),
               (double)(turns * TURN) / SCORE_RATE * 1e6 / time,
               players[i].voices / (double)(turns * TURN_BLOCKS),
               time * 1000 / (players[i].voices * BLOCK), peer_time / time);
    }
}

static void compare(const char *path, atc_bank *bank, const midi_score *score, bool dry) {
    static player players[MAX_PLAYERS];
    size_t count = 1;
    memset(players, 0, sizeof players);
    for (atc_cpu cpu = ATC_CPU_SSE2; cpu <= ATC_CPU_NEON; cpu++) {
        players[count].cpu = cpu;
        count += atc_cpu_supported(cpu);
    }
    players[count++].cpu = ATC_CPU_SCALAR;
    const size_t turns = (size_t)atc_min64((int64_t)score->frames / TURN, MAX_TURNS);
    for (int32_t round = 0; round < ROUNDS; round++) {
        players[0].peer = fluid_peer_create(path, POLYPHONY, dry);
        require(players[0].peer != NULL, "start FluidSynth");
        for (size_t i = 1; i < count; i++) {
            atc_sampler_options options = atc_sampler_options_defaults();
            options.polyphony = POLYPHONY;
            options.dry = dry;
            options.cpu = players[i].cpu;
            require(atc_sampler_create(bank, &options, &players[i].sampler) == ATC_OK, "start");
        }
        for (size_t turn = 0; turn < turns; turn++) {
            for (size_t i = 0; i < count; i++) {
                take_turn(&players[i], score, turn, round == 0);
            }
        }
        fluid_peer_destroy(players[0].peer);
        for (size_t i = 0; i < count; i++) {
            atc_instrument_destroy(players[i].sampler);
            players[i].next = 0;
        }
    }
    printf("%-14s %12s %12s %20s\n", dry ? "dry" : "with effects", "x real time", "mean voices",
           "ns a voice and frame");
    print_rows(players, count, turns);
}

static void run(const char *path, const midi_score *score) {
    atc_bank_options options = atc_bank_options_defaults();
    options.on_demand = true;
    atc_bank *bank = NULL;
    atc_bank_info info = {0};
    const double start = thread_microseconds();
    require(atc_bank_open(path, &options, &bank) == ATC_OK, "open the bank");
    const double opened = thread_microseconds();
    require(atc_bank_load_for(bank, score->messages, score->count) == ATC_OK &&
                atc_bank_get_info(bank, &info) == ATC_OK,
            "load the presets");
    printf("%s: opens in %.1f ms; %d of %d samples, %.1f MB, load in %.0f ms\n", path,
           (opened - start) / 1000, info.loaded_samples, info.sample_count,
           (double)info.loaded_bytes / 1e6, (thread_microseconds() - opened) / 1000);
    compare(path, bank, score, true);
    compare(path, bank, score, false);
    atc_bank_close(bank);
}

int main(int argc, char **argv) {
    midi_score score = score_open(OPENMSX_FOLDER "keep_on_rolling.mid", 1);
    require(score.count > 0, "read keep_on_rolling.mid: install openttd-openmsx");
    if (argc == 1) {
        run(TIM_BANK, &score);
        run(FLUID_BANK, &score);
    }
    for (int i = 1; i < argc; i++) {
        run(argv[i], &score);
    }
    score_close(&score);
    return 0;
}
