#include "soak.h"

#include "cli/options.h"

#include <stdio.h>
#include <unistd.h>

soak_settings soak = {.hours = 24, .live_seconds = 600, .seed = 1};

int main(int count, char **arguments) {
    (void)count;
    const char *only = NULL;
    soak.load = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    const atc_option options[] = {
        {"--hours", "N", "music for each part that is rendered ahead of time (24)",
         .number = &soak.hours, .low = 0.05},
        {"--live", "SECONDS", "the part in real time; 0 leaves it out (600)",
         .number = &soak.live_seconds},
        {"--load", "N", "threads that keep the cores busy meanwhile (one for each)",
         .whole = &soak.load, .high = 256},
        {"--seed", "N", "of the commands (1)", .whole = &soak.seed},
        {"--only", "PART", "player, mixer, arrangement, slow-disk or live", .text = &only},
    };
    const atc_command command = {"soak", "[OPTIONS]", "Plays for a long time, and checks", NULL};
    const atc_syntax syntax = {options, .option_count = ATC_COUNT(options)};
    int status = 0;
    if (!atc_parse_arguments(&command, &syntax, arguments + 1, &status)) {
        return status;
    }
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    const struct CMUnitTest parts[] = {
        {"player", .test_func = soak_player},
        {"mixer", .test_func = soak_mixer},
        {"arrangement", .test_func = soak_arrangement},
        {"slow-disk", .test_func = soak_slow_disk},
        {"live", .test_func = soak_live},
    };
    struct CMUnitTest chosen[ATC_COUNT(parts)];
    size_t chosen_count = 0;
    for (size_t i = 0; i < ATC_COUNT(parts); i++) {
        if ((only == NULL || strcmp(only, parts[i].name) == 0) &&
            (parts[i].test_func != soak_live || soak.live_seconds > 0)) {
            chosen[chosen_count++] = parts[i];
        }
    }
    return chosen_count == 0 ? atc_usage_error(&command, "that leaves no part to run")
                             : _cmocka_run_group_tests("soak", chosen, chosen_count, NULL, NULL);
}
