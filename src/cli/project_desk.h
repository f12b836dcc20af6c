// The terminal's view of an arrangement that plays, and its keys.
#ifndef ATC_CLI_PROJECT_DESK_H
#define ATC_CLI_PROJECT_DESK_H

#include "cli/project_piece.h"
#include "cli/screen.h"

typedef struct atc_project_desk {
    atc_project_piece *piece;
    const char *title;
    atc_arrangement_state state; // its owner keeps this fresh
    int32_t row;                 // the sections, and then the layers
} atc_project_desk;

void atc_project_desk_press(atc_project_desk *desk, int key);
void atc_project_desk_draw(const atc_project_desk *desk, atc_screen *screen);

#endif
