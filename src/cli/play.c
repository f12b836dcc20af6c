#include "base/thread.h"
#include "cli/bounce.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/piece_options.h"
#include "cli/plugin_catalog.h"
#include "cli/terminal.h"
#include "device/audio_device.h"

#include <stdio.h>

enum {
    PICTURE_MILLISECONDS = 33,
    DRAIN_MICROSECONDS = 150000, // on top of the latency, which is only an estimate
};

static void pull(void *context, float *out, size_t frames) {
    atc_live_piece *piece = context;
    piece->render(piece, out, frames);
}

static bool next_notice(atc_plugin_notice *notice) {
    return atc_cli_plugins() != NULL && atc_plugins_next_notice(atc_cli_plugins(), notice);
}

// The latest two stay on top of the picture: a failure, and what came of it.
static void draw_notices(atc_screen *screen) {
    static atc_plugin_notice latest[2];
    for (atc_plugin_notice notice; next_notice(&notice);) {
        latest[0] = latest[1];
        latest[1] = notice;
    }
    for (size_t i = 0; i < ATC_COUNT(latest); i++) {
        if (latest[i].id != NULL) {
            atc_screen_put(screen, ATC_STYLE_WARM, "%s", latest[i].message);
            atc_screen_end_line(screen);
        }
    }
}

// Draws one picture and takes the keys that follow it. Returns false to quit.
static bool interact(atc_live_piece *piece) {
    static atc_screen screen;
    atc_terminal_begin_picture(&screen);
    draw_notices(&screen);
    piece->draw(piece, &screen);
    atc_terminal_show(&screen);
    int key = atc_terminal_read_key(PICTURE_MILLISECONDS);
    for (; key != ATC_KEY_NONE && key != 'q'; key = atc_terminal_read_key(0)) {
        piece->press(piece, key);
    }
    return key != 'q';
}

// Returns false once nobody reads the lines.
static bool narrate(atc_live_piece *piece) {
    for (atc_plugin_notice notice; next_notice(&notice);) {
        atc_cli_warning(NULL, "", "%s", notice.message);
    }
    piece->print(piece);
    const bool read = fflush(stdout) == 0;
    atc_sleep_microseconds(1000 * PICTURE_MILLISECONDS);
    return read;
}

// `device` is null for a piece with a clock of its own.
static void run_clock(atc_live_piece *piece, atc_audio_device *device, bool running) {
    if (device == NULL) {
        piece->run(piece, running);
    } else {
        atc_audio_device_run(device, running);
    }
}

static void perform(atc_live_piece *piece, atc_audio_device *device) {
    atc_interrupt_catch();
    bool mixer = atc_terminal_enter();
    run_clock(piece, device, true);
    bool wanted = true;
    while (wanted && piece->observe(piece)) {
        wanted = (mixer ? interact(piece) : narrate(piece)) && !atc_interrupted();
        if (atc_terminal_wants_suspend()) {
            atc_terminal_leave();
            run_clock(piece, device, false);
            atc_terminal_suspend();
            run_clock(piece, device, true);
            mixer = atc_terminal_enter();
        }
    }
    atc_terminal_leave();
    if (!mixer) {
        piece->print(piece);
    }
    if (wanted && device != NULL) {
        atc_sleep_microseconds((int32_t)(2e6 * device->latency_seconds) + DRAIN_MICROSECONDS);
    }
}

static int finish(atc_live_piece *piece) {
    return piece->close(piece) == ATC_OK && !atc_interrupted() ? ATC_EXIT_OK : ATC_EXIT_FAILED;
}

static int fall_back(const atc_piece_request *request, const char *path, const char *why) {
    if (path == NULL) {
        return ATC_CLI_FAIL(
            ATC_EXIT_FAILED, NULL,
            "connect one, or use `attacca render` or --fallback X.wav to write a file",
            "there is no sound device (%s)", why);
    }
    if (atc_bounce_piece(request, &(atc_bounce){.audio_path = path}) != ATC_OK) {
        return ATC_EXIT_FAILED;
    }
    atc_print_line("There is no sound device, so the music was rendered to %s", path);
    return ATC_EXIT_OK;
}

static int run_play(const atc_command *command, char **arguments) {
    atc_piece_options settings = atc_piece_options_defaults();
    const char *fallback = NULL;
    uint64_t buffer = 1024;
    double latency = -1;
    const atc_option options[] = {
        ATC_PIECE_OPTIONS(settings),
        {"--record", "FILE", "write what you do as a script that render replays exactly",
         .text = &settings.request.record},
        {"--midi-out", "PORT", "send a MIDI file to a port that `attacca ports` lists",
         .text = &settings.request.midi_out},
        {"--fallback", "X.wav", "with no sound device, render to this file instead",
         .text = &fallback},
        {"--buffer", "FRAMES",
         "the device's buffer (default 1024); raise it if the sound breaks up", .whole = &buffer,
         .low = 64, .high = 32768},
        {"--latency", "MS", "how far the display lags the render (default: two buffers)",
         .number = &latency, .high = 1000},
    };
    const atc_syntax syntax = {
        options, ATC_COUNT(options), .file = &settings.request.path,
        .notes =
            "Keys: up and down choose a row, left and right change it (also Page Up, Page Down,\n"
            "Home and End), and Enter goes to the chosen section or plays the chosen stinger.\n"
            "1 to 9 go to a section, t plays the stinger, space pauses, s stops or starts, + and "
            "-\n"
            "set the volume, c turns the click on and off, and q quits.\n"
            "Saved changes to the file or its stems are heard from the next pass on.\n"
            "MIDI files and arrangements have keys of their own, which the view lists.\n"
            "Without a terminal it prints the events as lines."};
    int exit_status = ATC_EXIT_OK;
    if (!atc_parse_arguments(command, &syntax, arguments, &exit_status)) {
        return exit_status;
    }
    atc_audio_codec codec = ATC_CODEC_WAV;
    if (fallback != NULL && !atc_bounce_codec(fallback, &codec)) {
        return atc_usage_error(command, "--fallback must end in .wav, .flac or .ogg");
    }
    const atc_piece_request *request = &settings.request;
    atc_inputs inputs;
    atc_inputs_begin(&inputs, request->record, NULL);
    settings.request.host = &inputs.host;
    atc_cli_plugins_expect((int32_t)buffer);
    atc_live_piece *piece = NULL;
    if (atc_piece_options_finish(&settings) != ATC_OK ||
        atc_file_kind_of(request->path)->open_live(request, &piece) != ATC_OK) {
        return ATC_EXIT_FAILED;
    }
    if (atc_inputs_check(&inputs) != ATC_OK) {
        (void)piece->close(piece);
        return ATC_EXIT_FAILED;
    }
    if (piece->run != NULL) {
        perform(piece, NULL);
        return finish(piece);
    }
    if (request->midi_out != NULL) {
        (void)piece->close(piece);
        return atc_usage_error(command, "--midi-out needs a MIDI file");
    }
    atc_audio_device device = {.sample_rate = piece->sample_rate,
                               .buffer_frames = (int32_t)buffer,
                               .render = pull,
                               .context = piece};
    if (!atc_audio_device_open(&device)) {
        (void)piece->close(piece);
        return fall_back(request, fallback, device.why);
    }
    piece->latency_seconds = latency >= 0 ? latency / 1000 : device.latency_seconds;
    perform(piece, &device);
    atc_audio_device_close(&device);
    return finish(piece);
}

const atc_command atc_command_play = {
    "play",
    "FILE [OPTIONS]",
    "Play a piece live, with a mixer in the terminal.",
    run_play,
};
