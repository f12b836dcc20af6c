// The game's end of the link.
#include "attacca/link.h"

#ifdef _WIN32

atc_status atc_player_link(atc_player *player, const atc_link_options *options) {
    (void)player;
    (void)options;
    return ATC_UNSUPPORTED;
}

#else

#include "base/random.h"
#include "base/sized.h"
#include "base/thread.h"
#include "formats/json_build.h"
#include "link/channel.h"
#include "link/reloader.h"
#include "link/steering.h"
#include "player/player.h"

#include <json-c/json.h>
#include <limits.h>
#include <stdlib.h>

#define RETRY_NANOSECONDS 500000000
#define REPORT_NANOSECONDS 33000000

// A parameter that the editor has set. It goes by name, so that it outlasts a reload.
typedef struct held_parameter {
    uint64_t name;
    float game_value;
} held_parameter;

typedef struct game_link {
    atc_player *player;
    atc_arena arena;
    const char *name, *path;
    int32_t port;
    atc_channel channel;
    atc_reloader reloader;
    int64_t next_try, next_report;
    bool greeted, watched, steering, warned;
    held_parameter held[ATC_MAX_PARAMETERS];
    int32_t held_count;
} game_link;

static const atc_plan *plan_of(const game_link *link) {
    return &atc_player_music(link->player)->plan;
}

static held_parameter *find_held(game_link *link, int32_t parameter) {
    const uint64_t name = atc_hash_text(plan_of(link)->parameters[parameter].name);
    for (int32_t i = 0; i < link->held_count; i++) {
        if (link->held[i].name == name) {
            return &link->held[i];
        }
    }
    return NULL;
}

// Games set their parameters every frame, which would undo the editor's at once.
static bool withholds(void *context, int32_t parameter, float value) {
    game_link *link = context;
    held_parameter *held = link->held_count == 0 ? NULL : find_held(link, parameter);
    if (!link->steering && held != NULL) {
        held->game_value = value;
        return true;
    }
    if (link->steering && held == NULL && link->held_count < ATC_MAX_PARAMETERS) {
        held = &link->held[link->held_count++];
        held->name = atc_hash_text(plan_of(link)->parameters[parameter].name);
        (void)atc_player_get_index(link->player, parameter, &held->game_value, NULL);
    }
    return false;
}

static void steer(game_link *link, const atc_steer *wanted) {
    const int64_t due = link->player->control.due;
    link->player->control.due = ATC_NOW;
    link->steering = true;
    (void)atc_steer_player(link->player, wanted);
    link->steering = false;
    link->player->control.due = due;
}

static void give_back(game_link *link) {
    for (int32_t i = 0; link->held_count > 0 && i < plan_of(link)->parameter_count; i++) {
        const held_parameter *held = find_held(link, i);
        if (held != NULL) {
            steer(link, &(atc_steer){.verb = ATC_VERB_SET,
                                     .name = plan_of(link)->parameters[i].name,
                                     .value = held->game_value});
        }
    }
    link->held_count = 0;
}

static bool accept_greeting(game_link *link, const atc_json *message) {
    const int32_t version = atc_link_greeted(message, "editor");
    if (version > 0 && version != ATC_LINK_VERSION && !link->warned) {
        atc_reporter reporter = {.host = &link->player->host};
        atc_report_warning(&reporter, "link-version", "use the editor of the game's Attacca",
                           "the editor speaks version %d of the link, and the game version %d",
                           (int)version, ATC_LINK_VERSION);
        link->warned = true;
    }
    link->greeted = version == ATC_LINK_VERSION;
    return link->greeted;
}

static bool obey(void *context, const atc_json *message) {
    game_link *link = context;
    if (!link->greeted) {
        return accept_greeting(link, message);
    }
    const atc_steer wanted = atc_steer_read(message);
    const char *word = atc_json_text(message, "command");
    if (word == NULL || message->document->status != ATC_OK) {
        return true;
    }
    if (strcmp(word, "watch") == 0) {
        link->watched = atc_json_flag(message, "on", true);
    } else if (strcmp(word, "reload") == 0) {
        atc_reloader_ask(&link->reloader);
    } else if (wanted.verb == ATC_VERB_RESET) {
        give_back(link);
    } else {
        steer(link, &wanted);
    }
    return true;
}

static void call_editor(game_link *link) {
    atc_channel_connect(&link->channel, link->port);
    if (link->channel.open) {
        json_object *greeting = atc_link_greeting("game");
        atc_put_text(greeting, "name", link->name);
        atc_put_text(greeting, "path", link->path);
        atc_put_text(greeting, "uid", plan_of(link)->uid);
        atc_channel_send(&link->channel, greeting);
    }
}

static void report(game_link *link) {
    atc_overview overview;
    if (atc_player_get_overview(link->player, &overview) == ATC_OK) {
        json_object *message = json_object_new_object();
        (void)atc_put(message, "now", atc_describe_overview(&overview));
        atc_channel_send(&link->channel, message);
    }
}

static void serve(void *context) {
    game_link *link = context;
    const int64_t now = atc_clock_nanoseconds();
    if (!link->channel.open && now >= link->next_try) {
        link->next_try = now + RETRY_NANOSECONDS;
        call_editor(link);
    }
    atc_channel_exchange(&link->channel, obey, link);
    if (link->watched && now >= link->next_report && link->channel.outgoing.size == 0) {
        link->next_report = now + REPORT_NANOSECONDS;
        report(link);
    }
    link->greeted = link->greeted && link->channel.open;
    link->watched = link->watched && link->channel.open;
    if (!link->watched) {
        give_back(link);
    }
    atc_reloader_poll(&link->reloader, link->player);
}

static void end(void *context) {
    game_link *link = context;
    atc_reloader_free(&link->reloader);
    atc_channel_close(&link->channel);
    atc_arena_free(&link->arena);
    atc_release(&link->player->host, link);
}

static atc_status name_link(game_link *link, const atc_music *music, const char *name) {
    char absolute[PATH_MAX];
    const char *slash = strrchr(music->path, '/');
    const char *file = slash == NULL ? music->path : slash + 1;
    link->name = atc_arena_copy_text(&link->arena, name == NULL ? file : name);
    link->path = atc_arena_copy_text(
        &link->arena, realpath(music->path, absolute) == NULL ? music->path : absolute);
    link->reloader.path = atc_arena_copy_text(&link->arena, music->path);
    return link->name == NULL || link->path == NULL || link->reloader.path == NULL
               ? ATC_OUT_OF_MEMORY
               : ATC_OK;
}

atc_status atc_player_link(atc_player *player, const atc_link_options *options) {
    atc_link_options checked = atc_link_options_defaults();
    ATC_TRY(atc_sized_read(&checked, sizeof checked, options));
    if (player == NULL || checked.port < 1 || checked.port > UINT16_MAX) {
        return ATC_INVALID_ARGUMENT;
    }
    game_link *link = atc_allocate(&player->host, 1, sizeof *link);
    if (link == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    link->player = player;
    link->port = checked.port;
    link->arena.host = &player->host;
    link->channel.host = &player->host;
    link->reloader.reports.arena.host = &player->host;
    link->reloader.cpu = atc_player_music(player)->cpu;
    const atc_status status = name_link(link, atc_player_music(player), checked.name);
    if (status != ATC_OK) {
        end(link);
        return status;
    }
    if (player->control.guest.context != NULL) {
        give_back(player->control.guest.context);
        end(player->control.guest.context);
    }
    player->control.guest = (atc_guest){link, serve, withholds, end};
    return ATC_OK;
}

#endif
