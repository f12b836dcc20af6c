#include "cli/bounce.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/piece_options.h"

#define NOT_GIVEN UINT64_MAX

static int check_outputs(const atc_command *command, const atc_bounce *bounce) {
    if (bounce->audio_path == NULL) {
        return atc_usage_error(command, "render needs -o OUT");
    }
    const bool raw = atc_is_standard_stream(bounce->audio_path);
    atc_audio_codec codec = ATC_CODEC_WAV;
    if (!raw && !atc_bounce_codec(bounce->audio_path, &codec)) {
        return atc_usage_error(command,
                               "-o must end in .wav, .flac or .ogg, or be -, unlike \"%s\"",
                               bounce->audio_path);
    }
    const bool floats = bounce->samples == ATC_SAMPLES_F32;
    const bool integers = !floats && bounce->samples != ATC_SAMPLES_DEFAULT;
    if (raw && integers) {
        return atc_usage_error(command, "-o - writes floats, so --format can only be f32");
    }
    if (codec == ATC_CODEC_FLAC && floats) {
        return atc_usage_error(command, "FLAC holds no floats, so --format must be s24 or s16");
    }
    if (codec == ATC_CODEC_VORBIS && (floats || integers)) {
        return atc_usage_error(command, "--format does not apply to .ogg");
    }
    if (bounce->events_path != NULL && atc_same_output(bounce->audio_path, bounce->events_path)) {
        return atc_usage_error(command, "-o and --events both name \"%s\"", bounce->audio_path);
    }
    return ATC_EXIT_OK;
}

static int run_render(const atc_command *command, char **arguments) {
    static const atc_sample_format formats[] = {ATC_SAMPLES_F32, ATC_SAMPLES_S24, ATC_SAMPLES_S16};
    atc_piece_options piece = atc_piece_options_defaults();
    atc_bounce bounce = {0};
    uint64_t frames = NOT_GIVEN;
    uint64_t block = ATC_CHUNK_FRAMES;
    int32_t format = -1;
    bool explain = false;
    const atc_option options[] = {
        {"--output", "OUT", ".wav, .flac or .ogg, or - for raw little-endian stereo floats",
         .text = &bounce.audio_path, .alias = "-o"},
        {"--events", "FILE", "write the events as JSON lines; - for standard output",
         .text = &bounce.events_path},
        {"--explain", NULL, "say why each rule fired, waited or was cancelled", .flag = &explain},
        ATC_PIECE_OPTIONS(piece),
        {"--frames", "N", "exactly this many frames", .whole = &frames,
         .high = (double)ATC_LONGEST_SECONDS * ATC_MAX_SAMPLE_RATE},
        {"--format", "f32|s24|s16", "samples (default: f32 in WAV, s24 in FLAC)",
         .choice = &format},
        {"--block", "N", "frames asked of the player at a time; the output is the same",
         .whole = &block, .low = 1, .high = INT32_MAX},
    };
    const atc_syntax syntax = {
        options, ATC_COUNT(options), .file = &piece.request.path,
        .notes =
            "Without --seconds or --frames it lasts until the music finishes, stops or is left\n"
            "paused. Endless music stops two whole passes after the script's last line."};
    int exit_status = ATC_EXIT_OK;
    if (!atc_parse_arguments(command, &syntax, arguments, &exit_status)) {
        return exit_status;
    }
    if (frames != NOT_GIVEN && piece.request.seconds >= 0) {
        return atc_usage_error(command, "give --seconds or --frames, not both");
    }
    bounce.samples = format < 0 ? ATC_SAMPLES_DEFAULT : formats[format];
    exit_status = check_outputs(command, &bounce);
    if (exit_status != ATC_EXIT_OK) {
        return exit_status;
    }
    piece.request.frames = frames == NOT_GIVEN ? -1 : (int64_t)frames;
    piece.request.block = (size_t)block;
    if (explain) {
        const bool taken =
            atc_is_standard_stream(bounce.audio_path) || atc_is_standard_stream(bounce.events_path);
        piece.request.explain = taken ? stderr : stdout;
    }
    const bool done = atc_piece_options_finish(&piece) == ATC_OK &&
                      atc_bounce_piece(&piece.request, &bounce) == ATC_OK;
    return done ? ATC_EXIT_OK : ATC_EXIT_FAILED;
}

const atc_command atc_command_render = {
    "render",
    "FILE -o OUT [OPTIONS]",
    "Render a piece to an audio file, following a script.",
    run_render,
};
