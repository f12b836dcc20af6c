// Music played on a device. As in a game, the device's thread only renders, and the main thread
// makes every other call.
#include "attacca/watch.h"
#include "base/held_reports.h"
#include "base/host.h"
#include "cli/click.h"
#include "cli/desk.h"
#include "cli/event_text.h"
#include "cli/music_kind.h"
#include "cli/performance.h"
#include "cli/recorder.h"
#include "cli/song_play.h"
#include "cli/text.h"
#include "player/player.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_LINES = 256, // between two pictures
    MOST_BEATS = 64,  // in one block
    MOST_HELD_WARNINGS = 16,
};

// How long the main thread may be kept waiting without a line of the script coming late.
static const double script_lead_seconds = 0.5;

typedef struct news_line {
    char text[256];
    bool minor; // left out of the mixer's log
} news_line;

// The device's thread's.
typedef struct live_output {
    int64_t frame;  // the player's
    int64_t end;    // or ATC_NEVER
    float first[2]; // the frame on which the music began, which the device has yet to be given
    bool first_given;
    atc_click click;
    atc_event beats[MOST_BEATS];
    int32_t beat_count;
    atomic_bool clicking;
} live_output;

typedef struct live_music {
    atc_live_piece piece;
    atc_host host;
    atc_watcher *watcher; // null for a song
    atc_song_watch song_watch;
    atc_performance performance;
    atc_recorder recorder;
    live_output output;
    int64_t origin; // the player's frame on which the music began
    bool touched;   // the user has pressed a key, so the end of the music does not end the program

    news_line news[MOST_LINES];
    size_t news_count;
    // While the mixer is drawn, printing would spoil the picture.
    bool drawn;
    atc_held_reports held;
    int32_t held_count;
    atc_desk desk;
} live_music;

static void report(void *context, const atc_diagnostic *diagnostic) {
    live_music *music = context;
    if (!music->drawn) {
        atc_report_to_stderr(NULL, diagnostic);
        return;
    }
    char line[sizeof music->desk.log[0]];
    (void)snprintf(line, sizeof line, diagnostic->line > 0 ? "%s, on line %d" : "%s",
                   diagnostic->message, (int)diagnostic->line);
    atc_desk_log(&music->desk, line);
    if (music->held_count++ < MOST_HELD_WARNINGS) {
        atc_hold_report(&music->held, diagnostic);
    }
}

static void note_beat(void *context, const atc_director *director, const atc_event *event) {
    (void)director;
    live_output *output = context;
    if (event->type == ATC_EVENT_BEAT && output->beat_count < MOST_BEATS &&
        atomic_load(&output->clicking)) {
        output->beats[output->beat_count++] = *event;
    }
}

static void render(atc_live_piece *piece, float *out, size_t frames) {
    live_music *music = (live_music *)piece;
    live_output *output = &music->output;
    const int64_t ready = output->first_given ? 0 : 1;
    const int64_t start = output->frame - ready;
    const int64_t count = atc_max64(0, atc_min64((int64_t)frames, output->end - start));
    output->first_given = true;
    memcpy(out, output->first, (size_t)ready * sizeof output->first);
    output->frame = start + atc_max64(count, ready);
    output->beat_count = 0;
    atc_player_render(music->performance.player, out + 2 * ready,
                      (size_t)atc_max64(0, count - ready));
    for (const atc_event *beat = output->beats; beat < output->beats + output->beat_count; beat++) {
        atc_click_mix(&output->click, out, start, atc_min64(beat->frame, output->frame));
        atc_click_strike(&output->click, beat->frame, beat->beat == 1);
    }
    atc_click_mix(&output->click, out, start, output->frame);
    memset(out + 2 * count, 0, 2 * (frames - (size_t)count) * sizeof *out);
}

static void take_event(void *context, const atc_event *event) {
    live_music *music = context;
    if (event->type == ATC_EVENT_RELOADED) {
        atc_desk_adopt(&music->desk, atc_player_music(music->performance.player));
        atc_release_reports(&music->held, NULL, NULL);
        music->held_count = 0;
    }
    if (event->type != ATC_EVENT_BEAT && music->news_count < MOST_LINES) {
        atc_event shown = *event;
        shown.frame -= music->origin;
        shown.at -= music->origin;
        news_line *line = &music->news[music->news_count++];
        atc_event_describe(line->text, sizeof line->text, &shown, music->piece.sample_rate);
        line->minor = event->type == ATC_EVENT_BAR;
    }
}

static void follow_script(live_music *music) {
    const double lead = script_lead_seconds + music->piece.latency_seconds;
    atc_performance_follow(&music->performance, (int64_t)(lead * music->piece.sample_rate),
                           (atc_event_sink){music, take_event});
}

static void follow_song_edits(live_music *music) {
    const atc_song *edited =
        atc_song_watch_poll(&music->song_watch, &music->host, music->performance.engine);
    if (edited != NULL && music->news_count < MOST_LINES) {
        music->news[music->news_count++] = (news_line){"the saved changes are playing", false};
    }
    atc_song_release(edited);
}

static void follow_edits(live_music *music) {
    if (music->watcher == NULL) {
        follow_song_edits(music);
        return;
    }
    atc_music *edited = atc_watcher_poll(music->watcher);
    if (edited != NULL && atc_player_reload(music->performance.player, edited) == ATC_OK &&
        music->news_count < MOST_LINES) {
        music->news[music->news_count++] =
            (news_line){"the saved changes will be heard from the next pass", false};
    }
    atc_music_close(edited);
}

static bool observe(atc_live_piece *piece) {
    live_music *music = (live_music *)piece;
    atc_performance *performance = &music->performance;
    follow_script(music);
    follow_edits(music);
    atc_recorder_take(&music->recorder, performance->player);
    atc_desk_observe(&music->desk, performance->player,
                     piece->latency_seconds +
                         (double)atc_performance_latency(performance) / piece->sample_rate);
    music->desk.warnings = music->desk.info.warning_count + music->held_count;
    if (music->output.end != ATC_NEVER) {
        return performance->frame < music->output.end;
    }
    return music->touched || atc_performance_end(performance) == ATC_NEVER;
}

static void press(atc_live_piece *piece, int key) {
    live_music *music = (live_music *)piece;
    music->touched = true;
    atc_desk_press(&music->desk, music->performance.player, key);
    atomic_store(&music->output.clicking, music->desk.click);
}

static void draw(atc_live_piece *piece, atc_screen *screen) {
    live_music *music = (live_music *)piece;
    music->drawn = true;
    for (size_t i = 0; i < music->news_count; i++) {
        if (!music->news[i].minor) {
            atc_desk_log(&music->desk, music->news[i].text);
        }
    }
    music->news_count = 0;
    atc_desk_draw(&music->desk, screen);
}

static void print(atc_live_piece *piece) {
    live_music *music = (live_music *)piece;
    for (size_t i = 0; i < music->news_count; i++) {
        atc_print_line("%s", music->news[i].text);
    }
    music->news_count = 0;
}

static atc_status close_live(atc_live_piece *piece) {
    live_music *music = (live_music *)piece;
    atc_release_reports(&music->held, atc_report_to_stderr, NULL);
    if (music->desk.late > 0) {
        atc_cli_warning(NULL, "the disk or the processor may be busy",
                        "some audio was not read in time");
    }
    const atc_status followed = atc_performance_check(&music->performance);
    const atc_status recorded =
        atc_recorder_close(&music->recorder, music->performance.player,
                           music->output.first_given ? music->output.frame : 0);
    atc_watcher_close(music->watcher);
    atc_performance_close(&music->performance);
    free(music);
    return followed != ATC_OK ? followed : recorded;
}

static atc_status open_performance(live_music *music, const atc_piece_request *request,
                                   const atc_song *song) {
    ATC_TRY(atc_host_resolve(request->host, &music->host));
    music->host.report_context = music;
    music->host.report = report;
    music->held.arena.host = &music->host;
    atc_piece_request reported = *request;
    reported.host = &music->host;
    if (song != NULL) {
        music->song_watch = (atc_song_watch){request->path, atc_file_stamp_of(request->path)};
        ATC_TRY(
            atc_performance_open_song(&music->performance, song, &reported, ATC_STREAMING_THREAD));
    } else {
        const atc_music_options options = atc_performance_music_options(&reported);
        atc_music *opened = NULL;
        ATC_TRY(atc_watcher_open(request->path, &options, &music->watcher, &opened));
        ATC_TRY(atc_performance_open(&music->performance, opened, &reported, ATC_STREAMING_THREAD));
    }
    return request->record != NULL ? atc_recorder_open(&music->recorder, request->record) : ATC_OK;
}

atc_status atc_music_open_live(const atc_piece_request *request, atc_live_piece **piece) {
    return atc_adaptive_open_live(request, NULL, piece);
}

atc_status atc_adaptive_open_live(const atc_piece_request *request, const atc_song *song,
                                  atc_live_piece **piece) {
    live_music *music = calloc(1, sizeof *music);
    if (music == NULL) {
        return ATC_CLI_FAIL(ATC_OUT_OF_MEMORY, NULL, "", "out of memory");
    }
    const atc_status status = open_performance(music, request, song);
    if (status != ATC_OK) {
        (void)close_live(&music->piece);
        return status;
    }
    atc_performance *performance = &music->performance;
    music->piece = (atc_live_piece){
        .sample_rate = performance->sample_rate,
        .render = render,
        .observe = observe,
        .press = press,
        .draw = draw,
        .print = print,
        .close = close_live,
    };
    live_output *output = &music->output;
    performance->player->audio.tap = (atc_tap){output, note_beat};
    const int64_t length = atc_requested_length(request, performance->sample_rate);
    music->origin = atc_performance_await_start(performance, output->first);
    output->frame = performance->frame;
    output->end = length == ATC_OWN_LENGTH ? ATC_NEVER : music->origin + length;
    atc_click_init(&output->click, performance->sample_rate);
    music->desk.sample_rate = performance->sample_rate;
    music->desk.title = request->path;
    music->desk.start = request->start;
    atc_desk_adopt(&music->desk, performance->music);
    (void)atc_player_set_metering(performance->player, true);
    follow_script(music);
    *piece = &music->piece;
    return ATC_OK;
}
