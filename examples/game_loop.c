// A game with adaptive music, and nothing else. A monster prowls nearer and further; the music
// follows the danger, and a torch flickers on the beat.
//
//     cc game_loop.c $(pkg-config --cflags --libs attacca sdl2) -o game_loop
//     ./game_loop theme.mmusic [SECONDS] [--link [PORT]]
#include <attacca/attacca.h>

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <stdio.h>
#include <stdlib.h>

#define SAMPLE_RATE 48000
#define BUFFER_FRAMES 1024

// The audio thread does this and nothing more.
static void SDLCALL pull_audio(void *player, Uint8 *bytes, int size) {
    atc_player_render(player, (float *)(void *)bytes, (size_t)size / (2 * sizeof(float)));
}

// The game: danger rises from 0 to 1 and falls back, every 24 seconds.
static float danger_at(double seconds) {
    return (float)(0.5 - 0.5 * SDL_cos(seconds * 6.2832 / 24));
}

// The game says how things are, as often as it likes. The music's own rules and curves decide what
// changes, and on which beat. A name that the music lacks costs one warning.
static void steer_music(atc_player *player, float danger) {
    atc_player_set(player, "intensity", danger);
    atc_player_set(player, "area", danger > 0.7F ? 1 : 0); // or atc_player_set_label
}

// Events wait in a queue, so no code of yours runs on the audio thread.
static void handle_events(atc_player *player) {
    atc_event event;
    while (atc_player_poll(player, &event)) {
        if (event.type == ATC_EVENT_SECTION) {
            printf("\r%-40s\rnow playing %s\n", "", event.name);
        } else if (event.type == ATC_EVENT_SCHEDULED) {
            printf("\r%-40s\r%s comes in %.1f s\n", "", event.name,
                   (double)(event.at - event.frame) / SAMPLE_RATE);
        }
    }
}

// The position is that of the sound reaching the ear now, so pictures stay on the beat.
static void draw(atc_player *player, float danger) {
    atc_position now;
    if (atc_player_get_position(player, &now) == ATC_OK && now.state == ATC_STATE_PLAYING) {
        const int flame = 1 + (int)(7 * (1 - now.beat_fraction));
        printf("\rdanger %.2f  bar %d beat %d  %-8.*s", danger, (int)now.bar, (int)now.beat, flame,
               "********");
        (void)fflush(stdout);
    }
}

static void run_game(atc_player *player, double seconds) {
    const Uint32 start = SDL_GetTicks();
    double time = 0;
    steer_music(player, danger_at(time));
    atc_player_play(player, NULL);
    while (time < seconds && !SDL_QuitRequested()) {
        const float danger = danger_at(time);
        steer_music(player, danger);
        handle_events(player);
        draw(player, danger);
        SDL_Delay(16);
        time = (SDL_GetTicks() - start) / 1000.0;
    }
    atc_player_stop_now(player); // fades, where closing the device would click
    SDL_Delay(100);
    printf("\n");
}

// One call lets `attacca edit` watch and steer this player. Leave it out of a shipped game.
static void link_to_editor(atc_player *player, const char *port) {
    atc_link_options options = atc_link_options_defaults();
    options.name = "game_loop";
    options.port = port == NULL ? options.port : (int32_t)strtol(port, NULL, 10);
    if (atc_player_link(player, &options) != ATC_OK) {
        (void)fprintf(stderr, "the link is off\n");
    }
}

int main(int argc, char **argv) {
    if (argc < 2) {
        (void)fprintf(stderr, "usage: game_loop MUSIC [SECONDS] [--link [PORT]]\n");
        return 2;
    }
    const bool timed = argc > 2 && strcmp(argv[2], "--link") != 0;
    char **rest = argv + (timed ? 3 : 2);
    const bool linked = rest[0] != NULL && strcmp(rest[0], "--link") == 0;
    const double seconds = timed ? strtod(argv[2], NULL) : linked ? 3600 : 30;

    // The library prints the cause of any failure.
    atc_music *music = NULL;
    if (atc_music_open(argv[1], NULL, &music) != ATC_OK) {
        return 1;
    }
    atc_player_options options = atc_player_options_defaults();
    options.sample_rate = SAMPLE_RATE;
    options.latency_seconds = 2.0 * BUFFER_FRAMES / SAMPLE_RATE;
    atc_player *player = NULL;
    const atc_status status = atc_player_create(music, &options, &player);
    atc_music_close(music); // the player keeps it alive
    if (status != ATC_OK) {
        return 1;
    }
    if (linked) {
        link_to_editor(player, rest[1]);
    }

    const SDL_AudioSpec spec = {.freq = SAMPLE_RATE,
                                .format = AUDIO_F32SYS,
                                .channels = 2,
                                .samples = BUFFER_FRAMES,
                                .callback = pull_audio,
                                .userdata = player};
    const SDL_AudioDeviceID device =
        SDL_Init(SDL_INIT_AUDIO) == 0 ? SDL_OpenAudioDevice(NULL, 0, &spec, NULL, 0) : 0;
    if (device == 0) {
        (void)fprintf(stderr, "no sound device: %s\n", SDL_GetError());
    } else {
        SDL_PauseAudioDevice(device, 0);
        run_game(player, seconds);
        SDL_CloseAudioDevice(device); // before the player that it pulls from
    }
    SDL_Quit();
    atc_player_destroy(player);
    return device == 0 ? 1 : 0;
}
