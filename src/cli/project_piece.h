// An arrangement that follows a script: what `render` and `play` share. Control thread.
#ifndef ATC_CLI_PROJECT_PIECE_H
#define ATC_CLI_PROJECT_PIECE_H

#include "cli/kind.h"
#include "cli/project_recorder.h"

typedef struct atc_project_piece {
    atc_project_recorder recorder;
    atc_project *project;
    atc_arrangement *arrangement;
    int32_t sample_rate;
    const char *script_path;
    atc_arrangement_script script;
    size_t sent;                       // lines of the script
    int64_t last_play, last_transport; // frames in the script
    int64_t end; // where it has fallen silent for good, or ATC_NEVER until that is known
} atc_project_piece;

// It starts playing with the first render. Close it even if this fails.
atc_status atc_project_piece_open(atc_project_piece *piece, const atc_piece_request *request);
atc_status atc_project_piece_close(atc_project_piece *piece);

// Makes the line's call, whatever its frame. Every command goes through here, to be recorded.
atc_status atc_project_piece_send(atc_project_piece *piece, atc_arrangement_line line);

// Sends the script's lines up to and on a frame, each timed. ATC_QUEUE_FULL, which is not
// reported, leaves the rest for another call.
atc_status atc_project_piece_follow(atc_project_piece *piece, int64_t frame);

// The frame of the first line that has not been sent, or ATC_NEVER.
int64_t atc_project_piece_next_line(const atc_project_piece *piece);

// Takes the next event, and watches for the end.
bool atc_project_piece_poll(atc_project_piece *piece, atc_arrangement_event *event);

// False for an event that a player does not have, which then counts as the start of something.
bool atc_as_player_event(const atc_arrangement_event *own, atc_event *event);

#endif
