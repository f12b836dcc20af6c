// The example's own functions, on a surface in memory.
int overlay_main(int argc, char **argv);
#define main overlay_main
#include "../../examples/overlay.c" // NOLINT(bugprone-suspicious-include)
#undef main

#include "editor/pieces.h"

static void run_frames(panel *ui, int count) {
    for (int i = 0; i < count; i++) {
        float out[2 * 1000];
        assert_true(take_input(ui));
        draw_overlay(ui);
        atc_player_render(ui->player, out, 1000);
    }
}

static void click(int x, int row) {
    SDL_Event event = {
        .button = {.type = SDL_MOUSEBUTTONDOWN, .x = x, .y = MARGIN + row * ROW + 8}};
    assert_int_equal(SDL_PushEvent(&event), 1);
    event.type = SDL_MOUSEBUTTONUP;
    assert_int_equal(SDL_PushEvent(&event), 1);
}

static int count_pixels(const SDL_Surface *surface, int row, SDL_Color colour) {
    const Uint32 *line = (const Uint32 *)surface->pixels + (MARGIN + row * ROW + 8) * WIDTH;
    int count = 0;
    for (int x = 0; x < WIDTH; x++) {
        count += line[x] == SDL_MapRGB(surface->format, colour.r, colour.g, colour.b);
    }
    return count;
}

TEST(it_shows_the_music_and_steers_it) {
    atc_player_options options = atc_player_options_defaults();
    options.streaming = ATC_STREAMING_OFFLINE;
    atc_music *music = NULL;
    panel ui = {0};
    assert_ok(atc_music_open(write_stem_piece("overlay"), NULL, &music));
    assert_ok(atc_player_create(music, &options, &ui.player));
    assert_int_equal(SDL_Init(SDL_INIT_EVENTS), 0);
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_ARGB8888);
    ui.renderer = SDL_CreateSoftwareRenderer(surface);

    const SDL_Point clicks[] = {{MARGIN + 8, 3},
                                {BAR_LEFT + BAR_WIDTH * 3 / 4, 1},
                                {BAR_LEFT + BAR_WIDTH - 1, 2},
                                {MARGIN + 8, 4}};
    for (size_t i = 0; i < sizeof clicks / sizeof *clicks; i++) {
        click(clicks[i].x, clicks[i].y);
        run_frames(&ui, 4);
    }
    SDL_RenderPresent(ui.renderer);
    assert_true(count_pixels(surface, 0, amber) > 0);
    assert_int_equal(count_pixels(surface, 1, blue), BAR_WIDTH * 3 / 4);
    assert_near(count_pixels(surface, 6, blue), BAR_WIDTH / 10.0, 1); // the drums, at -20 dB
    atc_event event;
    bool stung = false;
    while (atc_player_poll(ui.player, &event)) {
        stung = stung || event.type == ATC_EVENT_STINGER;
    }
    assert_true(stung);

    assert_int_equal(
        SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.sym = SDLK_F12}}), 1);
    run_frames(&ui, 1);
    SDL_RenderPresent(ui.renderer);
    assert_int_equal(count_pixels(surface, 1, ground), WIDTH);
    SDL_DestroyRenderer(ui.renderer);
    SDL_FreeSurface(surface);
    SDL_Quit();
    atc_player_destroy(ui.player);
    atc_music_close(music);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_shows_the_music_and_steers_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
