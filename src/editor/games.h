// The editor's end of the link: one connection for each player of a running game.
#ifndef ATC_EDITOR_GAMES_H
#define ATC_EDITOR_GAMES_H

#include "editor/call.h"
#include "link/channel.h"

#define ATC_MAX_GAMES 32

typedef struct atc_game {
    atc_channel channel; // closed while the place is free
    int64_t came_at;
    int32_t id;                         // 0 until it has greeted
    struct json_object *greeting, *now; // `now` may be null
} atc_game;

typedef struct atc_games {
    int listener; // or -1
    int32_t port, greeted;
    atc_game all[ATC_MAX_GAMES];
} atc_games;

// Port 0 is any free one. False, with errno set, on failure.
bool atc_games_listen(atc_games *games, int32_t port);
void atc_games_close(atc_games *games);

void atc_games_tend(atc_editor *editor);

// Null, and nothing, for a target that is no linked game.
atc_game *atc_games_find(atc_games *games, int32_t target);
void atc_games_watch(atc_games *games, int32_t target, bool on);

// Has the games that play this file open it again.
void atc_games_reload(atc_editor *editor, const char *path);

// The `games` event.
struct json_object *atc_games_describe(const atc_editor *editor);

#endif
