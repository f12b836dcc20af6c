// A debug overlay for a game's music, drawn with SDL: where it is, what comes next, each layer's
// gain, a slider for each parameter, and a button for each section and stinger. F12 hides it.
//
// It is an immediate-mode panel over one atc_overview a frame, so it keeps no state of the music's
// and allocates nothing.
//
//     cc overlay.c $(pkg-config --cflags --libs attacca sdl2) -o overlay
//     ./overlay theme.mmusic
#include <attacca/attacca.h>

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <stdio.h>

enum {
    SAMPLE_RATE = 48000,
    WIDTH = 640,
    HEIGHT = 480,
    MARGIN = 16,
    DOT = 2, // pixels to a dot of the font
    LETTER = 4 * DOT,
    ROW = 24,
    BAR_LEFT = 176,
    BAR_WIDTH = 320,
};

static const SDL_Color ground = {22, 24, 29, 255};
static const SDL_Color well = {48, 53, 63, 255};
static const SDL_Color ink = {222, 226, 233, 255};
static const SDL_Color blue = {62, 120, 200, 255};
static const SDL_Color amber = {240, 180, 80, 255};

typedef struct panel {
    SDL_Renderer *renderer;
    atc_player *player;
    SDL_Point mouse, pressed_at;
    bool held, clicked; // the button is down; it went down since the last frame
    bool hidden;
    SDL_Point pen;
} panel;

static void fill(const panel *ui, SDL_Rect area, SDL_Color colour) {
    SDL_SetRenderDrawColor(ui->renderer, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRect(ui->renderer, &area);
}

// Your game has a font. This one is three dots by five: an octal digit for each row.
static void draw_text(const panel *ui, int x, const char *text, int room, SDL_Color colour) {
    static const char letters[] = " ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.->_";
    static const unsigned shapes[] = {
        000000, 025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152,
        055655, 044447, 057755, 065555, 025552, 065644, 025573, 065655, 034216, 072222, 055557,
        055552, 055775, 055255, 055222, 071247, 075557, 026227, 061247, 061216, 055711, 074616,
        034757, 071222, 075757, 075716, 000002, 000700, 042124, 000007};
    for (; *text != '\0' && room >= LETTER; text++, x += LETTER, room -= LETTER) {
        const char *known = SDL_strchr(letters, SDL_toupper((unsigned char)*text));
        const unsigned shape = known == NULL ? 000200 : shapes[known - letters];
        for (int dot = 0; dot < 15; dot++) {
            if ((shape << (unsigned)dot & 040000U) != 0) {
                fill(ui, (SDL_Rect){x + dot % 3 * DOT, ui->pen.y + 4 + dot / 3 * DOT, DOT, DOT},
                     colour);
            }
        }
    }
}

static void next_row(panel *ui) {
    ui->pen = (SDL_Point){MARGIN, ui->pen.y + ROW};
}

// A row with a bar. Is where the mouse has dragged it to, from 0 to 1, or else -1.
static float bar(panel *ui, const char *name, float filled, const char *value) {
    const SDL_Rect area = {BAR_LEFT, ui->pen.y, BAR_WIDTH, ROW - 6};
    draw_text(ui, MARGIN, name, BAR_LEFT - 2 * MARGIN, ink);
    fill(ui, area, well);
    fill(ui, (SDL_Rect){area.x, area.y, (int)(SDL_clamp(filled, 0, 1) * BAR_WIDTH), area.h}, blue);
    draw_text(ui, BAR_LEFT + BAR_WIDTH + MARGIN, value, WIDTH - BAR_LEFT - BAR_WIDTH - MARGIN, ink);
    next_row(ui);
    const float across = (float)(ui->mouse.x - area.x) / BAR_WIDTH;
    return (ui->held || ui->clicked) && SDL_PointInRect(&ui->pressed_at, &area)
               ? SDL_clamp(across, 0, 1)
               : -1;
}

static bool button(panel *ui, const char *name, bool lit) {
    const int width = ((int)SDL_strlen(name) + 2) * LETTER;
    if (ui->pen.x > MARGIN && ui->pen.x + width > WIDTH - MARGIN) {
        next_row(ui);
    }
    const SDL_Rect area = {ui->pen.x, ui->pen.y, width, ROW - 6};
    fill(ui, area, lit ? blue : well);
    draw_text(ui, area.x + LETTER, name, width, ink);
    ui->pen.x += width + LETTER;
    return ui->clicked && SDL_PointInRect(&ui->pressed_at, &area);
}

static void show_position(panel *ui, const atc_overview *now) {
    char text[128];
    (void)snprintf(text, sizeof text, "%s  %d.%d  %.0f BPM", now->section, (int)now->bar,
                   (int)now->beat, now->tempo);
    draw_text(ui, MARGIN, now->section[0] == '\0' ? "Stopped" : text, WIDTH / 2 - MARGIN, ink);
    if (now->pending) {
        char wait[32];
        (void)snprintf(wait, sizeof wait, "in %.1f s", now->pending_seconds);
        (void)snprintf(text, sizeof text, "-> %s %s",
                       now->pending_section[0] == '\0' ? "silence" : now->pending_section,
                       now->pending_seconds < 0 ? "later" : wait);
        draw_text(ui, WIDTH / 2, text, WIDTH / 2, amber);
    }
    next_row(ui);
}

static void show_parameter(panel *ui, const atc_overview *now, int32_t index) {
    atc_parameter_info info;
    char text[32];
    (void)atc_music_get_parameter(now->music, index, &info);
    (void)snprintf(text, sizeof text, "%.3g", (double)now->targets[index]);
    const float range = info.max - info.min;
    const float dragged =
        bar(ui, info.name, range > 0 ? (now->values[index] - info.min) / range : 0,
            info.label_count > 0 ? info.labels[(int)now->targets[index]] : text);
    if (dragged >= 0) {
        atc_player_set_index(ui->player, index, info.min + dragged * range);
    }
}

static void show_layer(panel *ui, const atc_overview *now, int32_t index) {
    atc_layer_info info;
    char text[32];
    const float gain = now->layer_gains[index];
    (void)atc_music_get_layer(now->music, index, &info);
    (void)snprintf(text, sizeof text, "%.1f dB", gain > 0 ? 20 * SDL_log10(gain) : 0);
    (void)bar(ui, info.name, gain, gain > 0 ? text : "off");
}

static void show_sections(panel *ui, const atc_overview *now, atc_section_kind kind) {
    atc_section_info info;
    for (int32_t i = 0; atc_music_get_section(now->music, i, &info) == ATC_OK; i++) {
        if (info.kind != kind || !button(ui, info.name, SDL_strcmp(info.id, now->section) == 0)) {
            continue;
        }
        if (kind == ATC_KIND_STINGER) {
            atc_player_stinger(ui->player, info.id, NULL);
        } else if (now->state == ATC_STATE_PLAYING) {
            atc_player_goto(ui->player, info.id, NULL);
        } else {
            atc_player_play(ui->player, info.id);
        }
    }
    next_row(ui);
}

static void draw_overlay(panel *ui) {
    atc_overview now;
    fill(ui, (SDL_Rect){0, 0, WIDTH, HEIGHT}, ground); // your game
    if (!ui->hidden && atc_player_get_overview(ui->player, &now) == ATC_OK) {
        ui->pen = (SDL_Point){MARGIN, MARGIN};
        show_position(ui, &now);
        for (int32_t i = 0; i < now.parameter_count; i++) {
            show_parameter(ui, &now, i);
        }
        show_sections(ui, &now, ATC_KIND_SECTION);
        show_sections(ui, &now, ATC_KIND_STINGER);
        for (int32_t i = 0; i < now.layer_count; i++) {
            show_layer(ui, &now, i);
        }
    }
    ui->clicked = false;
}

// False when it is time to quit.
static bool take_input(panel *ui) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT) {
            return false;
        }
        if (event.type == SDL_MOUSEBUTTONDOWN) {
            ui->mouse = ui->pressed_at = (SDL_Point){event.button.x, event.button.y};
            ui->held = ui->clicked = true;
        } else if (event.type == SDL_MOUSEBUTTONUP) {
            ui->held = false;
        } else if (event.type == SDL_MOUSEMOTION) {
            ui->mouse = (SDL_Point){event.motion.x, event.motion.y};
        } else if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_F12) {
            ui->hidden = !ui->hidden;
        }
    }
    return true;
}

static void SDLCALL pull_audio(void *player, Uint8 *bytes, int size) {
    atc_player_render(player, (float *)(void *)bytes, (size_t)size / (2 * sizeof(float)));
}

static int run(atc_player *player) {
    const SDL_AudioSpec spec = {.freq = SAMPLE_RATE,
                                .format = AUDIO_F32SYS,
                                .channels = 2,
                                .samples = 1024,
                                .callback = pull_audio,
                                .userdata = player};
    panel ui = {.player = player};
    SDL_Window *window = NULL;
    if (SDL_Init(SDL_INIT_AUDIO | SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &ui.renderer) != 0) {
        return 1;
    }
    const SDL_AudioDeviceID device = SDL_OpenAudioDevice(NULL, 0, &spec, NULL, 0);
    if (device == 0) {
        return 1;
    }
    SDL_PauseAudioDevice(device, 0);
    atc_player_play(player, NULL);
    while (take_input(&ui)) {
        atc_event event;
        while (atc_player_poll(player, &event)) {
        }
        draw_overlay(&ui);
        SDL_RenderPresent(ui.renderer);
        SDL_Delay(16);
    }
    SDL_CloseAudioDevice(device);
    SDL_DestroyRenderer(ui.renderer);
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fprintf(stderr, "usage: overlay MUSIC\n");
        return 2;
    }
    atc_player_options options = atc_player_options_defaults();
    options.sample_rate = SAMPLE_RATE;
    atc_music *music = NULL;
    atc_player *player = NULL;
    if (atc_music_open(argv[1], NULL, &music) != ATC_OK ||
        atc_player_create(music, &options, &player) != ATC_OK) {
        atc_music_close(music);
        return 1;
    }
    const int status = run(player);
    if (status != 0) {
        (void)fprintf(stderr, "SDL: %s\n", SDL_GetError());
    }
    SDL_Quit();
    atc_player_destroy(player);
    atc_music_close(music);
    return status;
}
