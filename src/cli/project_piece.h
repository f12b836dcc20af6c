// An arrangement that follows a script: what `render` and `play` share. Control thread.
#ifndef ATC_CLI_PROJECT_PIECE_H
#define ATC_CLI_PROJECT_PIECE_H

#include "cli/kind.h"
#include "formats/arrangement_script.h"

typedef struct atc_project_piece {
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
void atc_project_piece_close(atc_project_piece *piece);

// Sends the script's lines up to and on a frame, each timed. ATC_QUEUE_FULL, which is not
// reported, leaves the rest for another call.
atc_status atc_project_piece_follow(atc_project_piece *piece, int64_t frame);

// The frame of the first line that has not been sent, or ATC_NEVER.
int64_t atc_project_piece_next_line(const atc_project_piece *piece);

// Takes the next event that a player would have too, as that event.
bool atc_project_piece_poll(atc_project_piece *piece, atc_event *event);

#endif
