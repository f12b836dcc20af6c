// The input arrives on a link's channel in pieces, and a player obeys whatever it says.
#include "stage.h"

#include "link/channel.h"
#include "link/steering.h"

#include <fcntl.h>
#include <json-c/json.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    PIECE = 61
};

static bool obey(void *player, const atc_json *message) {
    (void)atc_link_greeted(message, "editor");
    const atc_steer steer = atc_steer_read(message);
    if (message->document->status == ATC_OK) {
        (void)atc_steer_player(player, &steer);
    }
    fuzz_render(player, 300);
    atc_overview overview;
    FUZZ_CHECK(atc_player_get_overview(player, &overview) == ATC_OK);
    json_object_put(atc_describe_overview(&overview));
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int ends[2];
    FUZZ_CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    FUZZ_CHECK(fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0);
    atc_channel channel = {.host = fuzz_host(NULL, 0), .open = true, .socket = ends[0]};
    atc_player *player = fuzz_player(fuzz_music(), 0);
    for (size_t at = 0; at < size && channel.open; at += PIECE) {
        FUZZ_CHECK(write(ends[1], data + at, size - at < PIECE ? size - at : PIECE) > 0);
        atc_channel_exchange(&channel, obey, player);
    }
    FUZZ_CHECK(close(ends[1]) == 0);
    atc_channel_exchange(&channel, obey, player);
    FUZZ_CHECK(!channel.open);
    atc_player_destroy(player);
    return 0;
}
