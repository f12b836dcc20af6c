// Music played on a device. The device's thread follows the script and polls the events itself, as
// only it can place a command or a click on its frame; the keys and the display take their turn
// while it is held.
#include "cli/click.h"
#include "cli/desk.h"
#include "cli/event_text.h"
#include "cli/music_kind.h"
#include "cli/performance.h"
#include "cli/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_NEW_EVENTS = 256, // between two pictures
    MOST_HELD_DIAGNOSTICS = 16,
};

typedef struct event_list {
    atc_event items[MOST_NEW_EVENTS];
    size_t count;
} event_list;

typedef struct held_diagnostic {
    char file[512], message[1024], remedy[256];
} held_diagnostic;

typedef struct live_music {
    atc_live_piece piece;
    atc_performance performance;
    int64_t origin; // the player's frame on which the music began
    float first[2]; // that frame, which the device has yet to be given
    bool first_given;
    int64_t end;  // the player's frame, or ATC_NEVER
    bool touched; // the user has pressed a key, so the end of the music does not end the program

    // The device's thread fills these.
    float *block;
    int64_t block_start;
    atc_click click;
    float peaks[ATC_MAX_LAYERS];
    event_list fresh;
    // Once it plays, printing would hold the sound up and spoil the picture.
    bool holding_diagnostics;
    held_diagnostic held[MOST_HELD_DIAGNOSTICS];
    int32_t held_count;

    event_list observed;
    atc_desk desk;
} live_music;

static void report(void *context, const atc_diagnostic *diagnostic) {
    live_music *music = context;
    if (!music->holding_diagnostics) {
        atc_report_to_stderr(NULL, diagnostic);
    } else if (music->held_count < MOST_HELD_DIAGNOSTICS) {
        held_diagnostic *held = &music->held[music->held_count++];
        (void)snprintf(held->file, sizeof held->file, "%s", diagnostic->file);
        (void)snprintf(held->message, sizeof held->message, "%s", diagnostic->message);
        (void)snprintf(held->remedy, sizeof held->remedy, "%s", diagnostic->remedy);
    }
}

static void take_event(void *context, const atc_event *event) {
    live_music *music = context;
    if (event->type == ATC_EVENT_BEAT && music->desk.click) {
        atc_click_mix(&music->click, music->block, music->block_start,
                      atc_min64(event->frame, music->performance.frame));
        atc_click_strike(&music->click, event->frame, event->beat == 1);
    }
    if (event->type != ATC_EVENT_BEAT && music->fresh.count < MOST_NEW_EVENTS) {
        atc_event *kept = &music->fresh.items[music->fresh.count++];
        *kept = *event;
        kept->frame -= music->origin;
        kept->at -= music->origin;
    }
}

static void render(atc_live_piece *piece, float *out, size_t frames) {
    live_music *music = (live_music *)piece;
    atc_performance *performance = &music->performance;
    const int64_t ready = music->first_given ? 0 : 1;
    music->first_given = true;
    music->block = out;
    music->block_start = performance->frame - ready;
    const int64_t count = atc_max64(0, atc_min64((int64_t)frames, music->end - music->block_start));
    memcpy(out, music->first, (size_t)ready * sizeof music->first);
    atc_performance_render(performance, out + 2 * ready, (size_t)atc_max64(0, count - ready),
                           (atc_event_sink){music, take_event});
    atc_click_mix(&music->click, out, music->block_start, performance->frame);
    memset(out + 2 * count, 0, 2 * (frames - (size_t)count) * sizeof *out);
    atc_layer_state layer;
    for (int32_t i = 0; i < music->desk.info.layer_count; i++) {
        if (atc_player_get_layer(performance->player, i, &layer) == ATC_OK) {
            music->peaks[i] = fmaxf(music->peaks[i], layer.peak);
        }
    }
}

static bool observe(atc_live_piece *piece) {
    live_music *music = (live_music *)piece;
    atc_performance *performance = &music->performance;
    atc_desk_observe(&music->desk, performance->player, music->peaks, piece->latency_seconds);
    memset(music->peaks, 0, sizeof music->peaks);
    music->desk.warnings = music->desk.info.warning_count + music->held_count;
    music->observed = music->fresh;
    music->fresh.count = 0;
    if (music->end != ATC_NEVER) {
        return performance->frame < music->end;
    }
    return music->touched || atc_performance_end(performance) == ATC_NEVER;
}

static void press(atc_live_piece *piece, int key) {
    live_music *music = (live_music *)piece;
    music->touched = true;
    atc_desk_press(&music->desk, music->performance.player, key);
}

static void draw(atc_live_piece *piece, atc_screen *screen) {
    live_music *music = (live_music *)piece;
    for (size_t i = 0; i < music->observed.count; i++) {
        if (music->observed.items[i].type != ATC_EVENT_BAR) {
            char line[sizeof music->desk.log[0]];
            atc_event_describe(line, sizeof line, &music->observed.items[i], piece->sample_rate);
            atc_desk_log(&music->desk, line);
        }
    }
    music->observed.count = 0;
    atc_desk_draw(&music->desk, screen);
}

static void print(atc_live_piece *piece) {
    live_music *music = (live_music *)piece;
    for (size_t i = 0; i < music->observed.count; i++) {
        char line[1024];
        atc_event_describe(line, sizeof line, &music->observed.items[i], piece->sample_rate);
        atc_print_line("%s", line);
    }
    music->observed.count = 0;
}

static atc_status close_live(atc_live_piece *piece) {
    live_music *music = (live_music *)piece;
    for (int32_t i = 0; i < music->held_count; i++) {
        const held_diagnostic *held = &music->held[i];
        atc_cli_warning(held->file, held->remedy, "%s", held->message);
    }
    if (music->desk.late > 0) {
        atc_cli_warning(NULL, "the disk or the processor may be busy",
                        "some audio was not read in time");
    }
    const atc_status status = atc_performance_check(&music->performance);
    atc_performance_close(&music->performance);
    free(music);
    return status;
}

atc_status atc_music_open_live(const atc_piece_request *request, atc_live_piece **piece) {
    live_music *music = calloc(1, sizeof *music);
    if (music == NULL) {
        return ATC_CLI_FAIL(ATC_OUT_OF_MEMORY, NULL, "", "out of memory");
    }
    atc_host host = request->host != NULL ? *request->host : atc_host_defaults();
    host.report_context = music;
    host.report = report;
    atc_piece_request reported = *request;
    reported.host = &host;
    atc_performance *performance = &music->performance;
    const atc_status status = atc_performance_open(performance, &reported, ATC_STREAMING_THREAD);
    if (status != ATC_OK) {
        (void)close_live(&music->piece);
        return status;
    }
    music->piece = (atc_live_piece){
        .sample_rate = performance->sample_rate,
        .render = render,
        .observe = observe,
        .press = press,
        .draw = draw,
        .print = print,
        .close = close_live,
    };
    const int64_t length = atc_requested_length(request, performance->sample_rate);
    music->origin = atc_performance_await_start(performance, music->first);
    music->end = length == ATC_OWN_LENGTH ? ATC_NEVER : music->origin + length;
    music->holding_diagnostics = true;
    atc_click_init(&music->click, performance->sample_rate);
    atc_desk_init(&music->desk, performance->music, performance->sample_rate);
    music->desk.title = request->path;
    music->desk.start = request->start;
    (void)atc_player_set_metering(performance->player, true);
    *piece = &music->piece;
    return ATC_OK;
}
