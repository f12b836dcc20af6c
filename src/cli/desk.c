#include "cli/desk.h"

#include "base/thread.h"
#include "cli/music_facts.h"
#include "cli/terminal.h"

#include <math.h>
#include <stdio.h>

enum {
    STEPS = 20, // across a continuous parameter
    PAGE_STEPS = 5,
    METER_FALL_DB_PER_SECOND = 40,
    LEAST_VOLUME_DB = -60,
    MOST_VOLUME_DB = 12,
};

static void keep_choice_inside(atc_desk_list *list) {
    list->chosen = atc_max32(atc_min32(list->chosen, list->count - 1), 0);
    list->first_shown = 0;
}

void atc_desk_adopt(atc_desk *desk, const atc_music *music) {
    desk->music = music;
    desk->info = atc_info_of(music);
    desk->sections.count = 0;
    desk->stingers.count = 0;
    for (int32_t i = 0; i < desk->info.section_count; i++) {
        const atc_section_kind kind = atc_section_at(music, i).kind;
        atc_desk_list *list = kind == ATC_KIND_STINGER ? &desk->stingers : &desk->sections;
        if (kind != ATC_KIND_TRANSITION) {
            list->items[list->count++] = i;
        }
    }
    desk->row_count = desk->info.parameter_count + (desk->stingers.count > 0 ? 2 : 1);
    desk->row = atc_min32(desk->row, desk->row_count - 1);
    keep_choice_inside(&desk->sections);
    keep_choice_inside(&desk->stingers);
}

void atc_desk_observe(atc_desk *desk, atc_player *player, double latency_seconds) {
    (void)atc_player_set_latency(player, latency_seconds);
    (void)atc_player_get_position(player, &desk->position);
    desk->has_pending = atc_player_get_pending(player, &desk->pending);
    const int64_t now = atc_clock_nanoseconds();
    const double seconds = (double)(now - desk->observed_at) * 1e-9;
    const float fall = (float)pow(10, -METER_FALL_DB_PER_SECOND * seconds / 20);
    desk->observed_at = now;
    for (int32_t i = 0; i < desk->info.layer_count; i++) {
        (void)atc_player_get_layer(player, i, &desk->layers[i]);
        desk->meters[i] = fmaxf(desk->layers[i].peak, desk->meters[i] * fall);
    }
    for (int32_t i = 0; i < desk->info.parameter_count; i++) {
        (void)atc_player_get_index(player, i, &desk->targets[i], &desk->values[i]);
    }
    atc_stats stats = {0};
    (void)atc_player_get_stats(player, &stats);
    desk->late = stats.starved_frames + stats.missed_transitions;
}

void atc_desk_log(atc_desk *desk, const char *line) {
    memmove(desk->log[1], desk->log[0], sizeof desk->log - sizeof desk->log[0]);
    (void)snprintf(desk->log[0], sizeof desk->log[0], "%.255s", line);
}

// The list on the chosen row, or null if that is a parameter.
static atc_desk_list *chosen_list(atc_desk *desk) {
    const int32_t index = desk->row - desk->info.parameter_count;
    if (index < 0) {
        return NULL;
    }
    return index == 0 ? &desk->sections : &desk->stingers;
}

// `steps` may be infinite, for either end.
static void nudge(atc_desk *desk, atc_player *player, double steps) {
    atc_desk_list *list = chosen_list(desk);
    if (list != NULL) {
        list->chosen = (int32_t)atc_clamp(list->chosen + steps, 0, list->count - 1);
        return;
    }
    const atc_parameter_info parameter = atc_parameter_at(desk->music, desk->row);
    const double range = (double)parameter.max - parameter.min;
    const double step = parameter.kind == ATC_PARAMETER_CONTINUOUS && range > 0 ? range / STEPS : 1;
    float target = 0;
    (void)atc_player_get_index(player, desk->row, &target, NULL);
    // Counted in whole steps, so that rounding errors do not pile up and miss a rule's threshold.
    const double place = round(((double)target - parameter.min) / step) + steps;
    (void)atc_player_set_index(
        player, desk->row,
        (float)atc_clamp(parameter.min + place * step, parameter.min, parameter.max));
}

// Keys go by the last render and not by what is heard, which lags.
static atc_state latest_state(atc_player *player) {
    atc_stats stats = {0};
    atc_position now = {0};
    (void)atc_player_get_stats(player, &stats);
    (void)atc_player_get_position_at(player, stats.frames, &now);
    return now.state;
}

static bool is_silent(atc_player *player) {
    const atc_state state = latest_state(player);
    return state == ATC_STATE_STOPPED || state == ATC_STATE_ENDING;
}

static void trigger(atc_desk *desk, atc_player *player, const atc_desk_list *list) {
    if (list == NULL || list->count == 0) {
        return;
    }
    const char *id = atc_section_at(desk->music, list->items[list->chosen]).id;
    if (list == &desk->stingers) {
        (void)atc_player_stinger(player, id, NULL);
    } else if (is_silent(player)) {
        (void)atc_player_play(player, id);
    } else {
        (void)atc_player_goto(player, id, NULL);
    }
}

static void stop_or_start(atc_desk *desk, atc_player *player) {
    if (is_silent(player)) {
        (void)atc_player_play(player, desk->start);
    } else if (latest_state(player) == ATC_STATE_PAUSED) {
        (void)atc_player_stop_now(player);
    } else {
        (void)atc_player_stop(player, NULL);
    }
}

static void pause_or_resume(atc_player *player) {
    const bool paused = latest_state(player) == ATC_STATE_PAUSED;
    (void)(paused ? atc_player_resume(player) : atc_player_pause(player));
}

static void change_volume(atc_desk *desk, atc_player *player, float decibels) {
    desk->volume_db = (float)atc_clamp(desk->volume_db + decibels, LEAST_VOLUME_DB, MOST_VOLUME_DB);
    (void)atc_player_set_volume(player, desk->volume_db);
}

void atc_desk_press(atc_desk *desk, atc_player *player, int key) {
    switch (key) {
    case ATC_KEY_UP:
        desk->row = (desk->row + desk->row_count - 1) % desk->row_count;
        break;
    case ATC_KEY_DOWN:
    case '\t':
        desk->row = (desk->row + 1) % desk->row_count;
        break;
    case ATC_KEY_LEFT:
    case ATC_KEY_RIGHT:
        nudge(desk, player, key == ATC_KEY_LEFT ? -1 : 1);
        break;
    case ATC_KEY_PAGE_UP:
    case ATC_KEY_PAGE_DOWN:
        nudge(desk, player, key == ATC_KEY_PAGE_UP ? -PAGE_STEPS : PAGE_STEPS);
        break;
    case ATC_KEY_HOME:
    case ATC_KEY_END:
        nudge(desk, player, key == ATC_KEY_HOME ? -HUGE_VAL : HUGE_VAL);
        break;
    case ATC_KEY_ENTER:
        trigger(desk, player, chosen_list(desk));
        break;
    case 't':
        trigger(desk, player, &desk->stingers);
        break;
    case ' ':
        pause_or_resume(player);
        break;
    case 's':
        stop_or_start(desk, player);
        break;
    case '+':
    case '=':
    case '-':
        change_volume(desk, player, key == '-' ? -1.0F : 1.0F);
        break;
    case 'c':
        desk->click = !desk->click;
        break;
    default:
        if (key >= '1' && key <= '9' && key - '1' < desk->sections.count) {
            desk->sections.chosen = key - '1';
            trigger(desk, player, &desk->sections);
        }
        break;
    }
}
