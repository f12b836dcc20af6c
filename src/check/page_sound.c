// A problem's waveform, from afar and from close by, and the audio itself.
#include "audiowrite/writer.h"
#include "check/listener.h"
#include "check/page.h"

enum {
    SECONDS = 2, // on each side of the problem
    HEIGHT = 140,
    WIDE = 680,
    CLOSE = 240,
    CLOSE_PER_SECOND = 250, // 4 ms on each side
};

// A stretch of the sound, and how it is drawn.
typedef struct view {
    const atc_sound *sound;
    int64_t from, to;
    int32_t width;
    double top; // the level at its upper edge
} view;

static double x_of(const view *shown, int64_t frame) {
    return (double)shown->width * (double)(frame - shown->from) / (double)(shown->to - shown->from);
}

static double y_of(const view *shown, double level) {
    return HEIGHT * (0.5 - 0.42 * level / shown->top);
}

static view view_of(const atc_sound *sound, int64_t from, int64_t to, int32_t width) {
    view shown = {sound, from, to, width, 0.02};
    for (int64_t i = from; i < to; i++) {
        shown.top = fmax(shown.top, atc_frame_peak(sound->samples + 2 * i));
    }
    return shown;
}

static void draw_full_scale(atc_page *page, const view *shown) {
    if (shown->top > 0.85) {
        atc_page_markup(page, "<path class=\"limit\" d=\"M0 %.1fH%dM0 %.1fH%d\"/>", y_of(shown, 1),
                        (int)shown->width, y_of(shown, -1), (int)shown->width);
    }
}

static void draw_envelope(atc_page *page, const view *shown) {
    atc_page_markup(page, "<path class=\"wave\" d=\"");
    const int64_t frames = shown->to - shown->from;
    for (int32_t x = 0; x < shown->width; x++) {
        float low = 0;
        float high = 0;
        const int64_t end = 2 * (shown->from + frames * (x + 1) / shown->width);
        for (int64_t i = 2 * (shown->from + frames * x / shown->width); i < end; i++) {
            low = fminf(low, shown->sound->samples[i]);
            high = fmaxf(high, shown->sound->samples[i]);
        }
        atc_page_markup(page, "M%d.5 %.1fV%.1f", (int)x, y_of(shown, high) - 0.4,
                        y_of(shown, low) + 0.4);
    }
    atc_page_markup(page, "\"/>");
}

static void draw_seam(atc_page *page, const view *shown, const atc_scene *scene) {
    const double x = x_of(shown, 0);
    if (scene->kind == ATC_SCENE_ALONE || x < 0 || x > shown->width) {
        return;
    }
    atc_page_markup(page, "<path class=\"seam\" d=\"M%.1f 0V%d\"/>", x, HEIGHT + 20);
    atc_page_markup(page, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"end\">", x - 7, HEIGHT + 14);
    atc_page_text(page, page->plan->sections[scene->section].id);
    atc_page_markup(page, "</text><text x=\"%.1f\" y=\"%d\">", x + 7, HEIGHT + 14);
    atc_page_text(page, page->plan->sections[atc_scene_next(page->plan, scene)].id);
    atc_page_markup(page, "</text>");
}

static void draw_wide(atc_page *page, const view *shown, const atc_problem *problem) {
    const double start = x_of(shown, problem->offset);
    const double end = x_of(shown, problem->offset + problem->frames);
    atc_page_markup(page,
                    "<figure class=\"wide\"><svg viewBox=\"0 0 %d %d\" role=\"img\" "
                    "aria-label=\"The waveform around it\">",
                    WIDE, HEIGHT + 20);
    draw_envelope(page, shown);
    draw_full_scale(page, shown);
    atc_page_markup(page, "<rect class=\"spot\" x=\"%.1f\" width=\"%.1f\" height=\"%d\"/>",
                    start - 4, end - start + 8, HEIGHT);
    draw_seam(page, shown, problem->scene);
    atc_page_markup(page,
                    "</svg><figcaption>%.1f s, as the player renders it</figcaption></figure>",
                    (double)(shown->to - shown->from) / shown->sound->rate);
}

static void draw_close(atc_page *page, const atc_sound *sound, int64_t frame) {
    const int64_t reach = sound->rate / CLOSE_PER_SECOND;
    const view shown = view_of(sound, frame - reach, frame + reach, CLOSE);
    atc_page_markup(page,
                    "<figure class=\"close\"><svg viewBox=\"0 0 %d %d\" role=\"img\" "
                    "aria-label=\"The samples around it\">"
                    "<rect class=\"spot\" x=\"%d\" width=\"12\" height=\"%d\"/>",
                    CLOSE, HEIGHT + 20, CLOSE / 2 - 6, HEIGHT + 20);
    draw_full_scale(page, &shown);
    for (int32_t channel = 1; channel >= 0; channel--) {
        atc_page_markup(page, "<polyline class=\"%s\" points=\"", channel == 0 ? "left" : "right");
        for (int64_t i = shown.from; i < shown.to; i++) {
            atc_page_markup(page, "%.1f,%.1f ", x_of(&shown, i),
                            y_of(&shown, sound->samples[2 * i + channel]));
        }
        atc_page_markup(page, "\"/>");
    }
    atc_page_markup(page, "</svg><figcaption>%d ms, left and right</figcaption></figure>",
                    2000 / CLOSE_PER_SECOND);
}

// The excerpt's own ends must not be taken for the click that it is there to show.
static void fade_ends(float *samples, int64_t frames, int64_t fade) {
    for (int64_t i = 0; i < 2 * fade; i++) {
        const float gain = (float)i / (float)(2 * fade);
        samples[i] *= gain;
        samples[2 * frames - 1 - i] *= gain;
    }
}

// FLAC, because a lossy codec would blur a click. What is over full scale clips, as on a device.
static atc_status embed_audio(atc_page *page, float *samples, int64_t frames, int32_t rate) {
    fade_ends(samples, frames, rate / 20);
    atc_audio_format format = atc_audio_format_defaults(ATC_CODEC_FLAC, rate);
    format.samples = ATC_SAMPLES_S16;
    atc_audio_bytes bytes = {0};
    atc_audio_writer *writer = NULL;
    ATC_TRY(atc_audio_writer_open_memory(page->host, &bytes, &format, &writer));
    (void)atc_audio_writer_write(writer, samples, frames);
    ATC_TRY(atc_audio_writer_commit(writer));
    atc_page_markup(page, "<audio controls src=\"data:audio/flac;base64,");
    atc_page_base64(page, bytes.data, bytes.size);
    atc_page_markup(page, "\"></audio>\n");
    atc_release(page->host, bytes.data);
    return ATC_OK;
}

static void name_values(atc_page *page, const atc_scene *scene) {
    bool any = false;
    for (int32_t i = 0; i < page->plan->parameter_count; i++) {
        const atc_plan_parameter *parameter = &page->plan->parameters[i];
        if ((parameter->volume_layers | parameter->cutoff_layers) == 0) {
            continue;
        }
        atc_page_wrap(page, any ? ", <bdi>" : "<p class=\"aside\">Heard with <bdi>",
                      parameter->name, "</bdi> at ");
        if (parameter->label_count > 0) {
            atc_page_wrap(page, "<bdi>", parameter->labels[(int32_t)scene->values[i]], "</bdi>");
        } else {
            atc_page_markup(page, "%.4g", (double)scene->values[i]);
        }
        any = true;
    }
    atc_page_markup(page, "%s", any ? "</p>\n" : "");
}

void atc_page_sound(atc_page *page, const atc_problem *problem) {
    const int32_t rate = page->plan->sample_rate;
    const int64_t from = problem->offset - (int64_t)SECONDS * rate;
    const int64_t to = problem->offset + problem->frames + (int64_t)SECONDS * rate;
    const int64_t before = atc_max64(-from, atc_scene_lead(page->plan, problem->scene)) + rate / 2;
    const int64_t after = atc_max64(to, 0);
    float *samples = atc_allocate_raw(page->host, (size_t)(before + after), 2 * sizeof *samples);
    atc_stage stage;
    page->status = samples == NULL ? ATC_OUT_OF_MEMORY
                                   : atc_play_scene(&stage, page->findings->music, problem->scene,
                                                    samples, before, after);
    if (page->status == ATC_OK) {
        const atc_sound sound = {samples + 2 * before, -before, after, rate};
        const view wide = view_of(&sound, from, to, WIDE);
        atc_page_markup(page, "<div class=\"waves\">");
        draw_wide(page, &wide, problem);
        if (strcmp(problem->id, "click") == 0 || strcmp(problem->id, "true-peak") == 0) {
            draw_close(page, &sound, problem->offset);
        }
        atc_page_markup(page, "</div>\n<div class=\"hear\">");
        page->status = embed_audio(page, samples + 2 * (before + from), to - from, rate);
        name_values(page, problem->scene);
        atc_page_markup(page, "</div>");
    }
    atc_release(page->host, samples);
}
