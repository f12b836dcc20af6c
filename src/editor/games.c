#include "editor/games.h"

#include "base/thread.h"
#include "editor/editor.h"
#include "plan/music.h"
#include "song/tree.h"

#include <json-c/json.h>
#include <unistd.h>

// A game that hangs at a breakpoint still has its greeting sent for it.
#define GREETING_TIME ATC_MILLISECONDS(10000)

typedef struct visit {
    atc_editor *editor;
    atc_game *game;
} visit;

bool atc_games_listen(atc_games *games, int32_t port) {
    games->port = port;
    games->listener = atc_listen_on_loopback(&games->port);
    return games->listener >= 0;
}

static void hang_up(atc_game *game) {
    if (game->channel.open) {
        atc_channel_close(&game->channel);
    }
    json_object_put(game->greeting);
    json_object_put(game->now);
    memset(game, 0, sizeof *game);
}

void atc_games_close(atc_games *games) {
    for (size_t i = 0; i < ATC_MAX_GAMES; i++) {
        hang_up(&games->all[i]);
    }
    if (games->listener >= 0) {
        (void)close(games->listener);
    }
}

// Whether the fields have the types that their first letters name: text, number or flag. With a
// capital they may be null.
static bool has_fields(json_object *object, const char *const *fields) {
    bool whole = json_object_is_type(object, json_type_object);
    for (; whole && *fields != NULL; fields++) {
        json_object *value = atc_tree_field(object, *fields + 1);
        whole = value == NULL ? strchr("TN", **fields) != NULL
                              : strchr(atc_tree_is_number(value)                       ? "nN"
                                       : json_object_is_type(value, json_type_string)  ? "tT"
                                       : json_object_is_type(value, json_type_boolean) ? "f"
                                                                                       : "",
                                       **fields) != NULL;
    }
    return whole;
}

static bool has_items(json_object *list, const char *const *fields) {
    bool whole = json_object_is_type(list, json_type_array);
    for (int32_t i = 0; whole && i < atc_tree_count(list); i++) {
        whole = has_fields(json_object_array_get_idx(list, (size_t)i), fields);
    }
    return whole;
}

#define FIELDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Anything on this machine may call, and the page relies on the shape.
static bool is_now(json_object *now) {
    json_object *pending = atc_tree_field(now, "pending");
    return has_fields(now, FIELDS("tstate", "Tsection", "nseconds", "nbar", "nbeat", "ntempo")) &&
           (pending == NULL || has_fields(pending, FIELDS("Tsection", "Nrule", "Nseconds"))) &&
           has_items(atc_tree_field(now, "parameters"), FIELDS("tname", "ntarget", "nvalue")) &&
           has_items(atc_tree_field(now, "layers"),
                     FIELDS("tid", "fon", "ngain", "ncutoff", "npeak"));
}

static bool greet(atc_editor *editor, atc_game *game, const atc_json *message) {
    const int32_t version = atc_link_greeted(message, "game");
    if (version == 0) {
        return false;
    }
    atc_channel_send(&game->channel, atc_link_greeting("editor"));
    if (version != ATC_LINK_VERSION) {
        atc_reporter reporter = {.host = &editor->noticing};
        atc_report_warning(&reporter, "link-version", "use the editor of the game's Attacca",
                           "a game speaks version %d of the link, and the editor version %d",
                           (int)version, ATC_LINK_VERSION);
        return false;
    }
    game->id = ATC_TARGET_FIRST_GAME + editor->games.greeted++;
    game->greeting = json_object_get(message->value);
    return has_fields(game->greeting, FIELDS("tname", "tpath", "tuid"));
}

static bool hear(void *context, const atc_json *message) {
    const visit *self = context;
    atc_game *game = self->game;
    json_object *now = atc_tree_field(message->value, "now");
    if (game->id == 0) {
        return greet(self->editor, game, message);
    }
    if (is_now(now)) {
        json_object_put(game->now);
        game->now = json_object_get(now);
    }
    return true;
}

void atc_games_tend(atc_editor *editor) {
    atc_games *games = &editor->games;
    const int64_t now = atc_clock_nanoseconds();
    bool accepting = games->listener >= 0;
    for (atc_game *game = games->all; game < games->all + ATC_MAX_GAMES; game++) {
        if (accepting && game->came_at == 0) {
            game->channel.host = &editor->quiet;
            atc_channel_accept(&game->channel, games->listener);
            game->came_at = now;
            accepting = game->channel.open;
        }
        if (game->channel.open) {
            atc_channel_exchange(&game->channel, hear, &(visit){editor, game});
        }
        if (!game->channel.open || (game->id == 0 && now - game->came_at > GREETING_TIME)) {
            hang_up(game);
        }
    }
    if (editor->audition.target >= ATC_TARGET_FIRST_GAME &&
        atc_games_find(games, editor->audition.target) == NULL) {
        atc_audition_aim(editor, ATC_TARGET_LIVE);
    }
}

atc_game *atc_games_find(atc_games *games, int32_t target) {
    for (size_t i = 0; target >= ATC_TARGET_FIRST_GAME && i < ATC_MAX_GAMES; i++) {
        if (games->all[i].id == target) {
            return &games->all[i];
        }
    }
    return NULL;
}

static json_object *command(const char *word) {
    json_object *message = json_object_new_object();
    atc_put_text(message, "command", word);
    return message;
}

void atc_games_watch(atc_games *games, int32_t target, bool on) {
    atc_game *game = atc_games_find(games, target);
    if (game != NULL) {
        json_object *message = command("watch");
        atc_put_flag(message, "on", on);
        atc_channel_send(&game->channel, message);
    }
}

void atc_games_reload(atc_editor *editor, const char *path) {
    for (atc_game *game = editor->games.all; game < editor->games.all + ATC_MAX_GAMES; game++) {
        if (atc_same_text(atc_tree_text(game->greeting, "path"), path)) {
            atc_channel_send(&game->channel, command("reload"));
        }
    }
}

static bool plays_work(const atc_work *work, json_object *greeting) {
    const char *path = atc_tree_text(greeting, "path");
    const char *uid = atc_tree_text(greeting, "uid");
    char pack[PATH_MAX];
    if (work->document == NULL) {
        return false;
    }
    atc_job_default_output(work, ATC_JOB_PACK, pack);
    return strcmp(path, work->path) == 0 || strcmp(path, pack) == 0 ||
           (work->baked && strcmp(path, work->bake_path) == 0) ||
           (work->music != NULL && uid[0] != '\0' && strcmp(uid, work->music->plan.uid) == 0);
}

json_object *atc_games_describe(const atc_editor *editor) {
    json_object *list = json_object_new_array();
    for (const atc_game *game = editor->games.all; game < editor->games.all + ATC_MAX_GAMES;
         game++) {
        if (game->id != 0) {
            json_object *item = atc_put_object(list, NULL);
            atc_put_number(item, "id", game->id);
            atc_put_text(item, "name", atc_tree_text(game->greeting, "name"));
            atc_put_text(item, "path", atc_tree_text(game->greeting, "path"));
            atc_put_flag(item, "matches", plays_work(&editor->work, game->greeting));
        }
    }
    return list;
}
