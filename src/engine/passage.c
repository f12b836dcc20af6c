#include "engine/passage.h"

#include "base/util.h"
#include "song/digest.h"

#include <math.h>

// On a tempo ramp, effects are told a new tempo this often.
enum {
    TEMPO_STEP_FRAMES = 256
};

static const atc_song_section *section_of(const atc_passage *passage) {
    return passage->section < 0 ? NULL : &passage->song->adaptive->sections[passage->section];
}

atc_passage atc_section_passage(const atc_song *song, int32_t section, int32_t sample_rate) {
    atc_passage passage = {song, section, sample_rate, 0, 0};
    passage.from = atc_passage_frame(&passage, section_of(&passage)->lead);
    passage.to = atc_max64(1, atc_passage_frame(&passage, section_of(&passage)->end));
    return passage;
}

const atc_song_maps *atc_passage_maps(const atc_passage *passage) {
    return passage->section < 0 ? &passage->song->maps : &section_of(passage)->maps;
}

int64_t atc_passage_frame(const atc_passage *passage, double tick) {
    return passage->section < 0 ? atc_song_frame(passage->song, tick, passage->sample_rate)
                                : atc_song_section_frame(passage->song, section_of(passage), tick,
                                                         passage->sample_rate);
}

static double quarter_at(const atc_passage *passage, int64_t frame) {
    return atc_tempo_map_quarter_at_frame(atc_passage_maps(passage)->tempo, frame,
                                          passage->sample_rate);
}

double atc_passage_tick(const atc_passage *passage, int64_t frame) {
    return (passage->section < 0 ? 0 : section_of(passage)->downbeat) +
           quarter_at(passage, frame) * passage->song->ppq;
}

// The tempo is read on a fixed grid and at its changes, so that it does not depend on the blocks.
static int64_t steady_tempo(const atc_passage *passage, int64_t frame, double *tempo) {
    const atc_song_maps *maps = atc_passage_maps(passage);
    if (maps->tempo_count == 1) {
        *tempo = maps->tempos[0].bpm;
        return ATC_NEVER;
    }
    const int64_t step = atc_quantize_ticks(frame, TEMPO_STEP_FRAMES, ATC_ROUND_FLOOR);
    double quarter = quarter_at(passage, step);
    for (;;) {
        const double change = atc_tempo_map_next_change(maps->tempo, quarter);
        const int64_t at = isfinite(change) ? atc_tempo_map_frame_of_quarter(maps->tempo, change,
                                                                             passage->sample_rate)
                                            : ATC_NEVER;
        if (at > frame) {
            *tempo = atc_tempo_map_bpm_at(maps->tempo, quarter);
            return atc_min64(at, step + TEMPO_STEP_FRAMES) - frame;
        }
        quarter = change;
    }
}

int64_t atc_passage_context(const atc_passage *passage, int64_t frame,
                            atc_effect_context *context) {
    const atc_song *song = passage->song;
    const atc_meter_map *meter = atc_passage_maps(passage)->meter;
    // A bar line that is rounded down to this frame has been reached.
    const int64_t tick =
        (int64_t)floor((quarter_at(passage, frame) + quarter_at(passage, frame + 1)) / 2 * ATC_PPQ);
    const atc_meter_place place = atc_meter_map_place(meter, tick);
    const bool looping = passage->section < 0 && song->loop.enabled &&
                         passage->to == atc_passage_frame(passage, (double)song->loop.end);
    *context = (atc_effect_context){
        .position = quarter_at(passage, frame),
        .bar_start =
            (double)atc_meter_map_quantize(meter, tick, ATC_METER_BAR, ATC_ROUND_FLOOR) / ATC_PPQ,
        .seconds = (double)frame / passage->sample_rate,
        .bar = (int32_t)place.bar - 1,
        .loop_start = looping ? (double)song->loop.start / song->ppq : 0,
        .loop_end = looping ? (double)song->loop.end / song->ppq : 0,
        .numerator = place.numerator,
        .denominator = place.denominator,
        .playing = true,
        .looping = looping,
    };
    return steady_tempo(passage, frame, &context->tempo);
}

atc_event atc_timeline_beat_from(const atc_song *song, int32_t sample_rate, int64_t frame) {
    const atc_song_maps *maps = &song->maps;
    const int64_t tick = atc_meter_map_quantize(
        maps->meter, atc_tempo_map_first_tick_from(maps->tempo, frame, sample_rate), ATC_METER_BEAT,
        ATC_ROUND_CEIL);
    const atc_meter_place place = atc_meter_map_place(maps->meter, tick);
    return (atc_event){.type = ATC_EVENT_BEAT,
                       .frame = atc_tempo_map_frame_of_tick(maps->tempo, tick, sample_rate),
                       .name = "",
                       .section = -1,
                       .rule = -1,
                       .bar = (int32_t)place.bar,
                       .beat = place.beat};
}

atc_slice atc_slice_of(const atc_passage *passage, int64_t from, int64_t to) {
    to = atc_min64(to, passage->to);
    return (atc_slice){passage, from, to, atc_passage_tick(passage, from - 1),
                       atc_passage_tick(passage, to)};
}

static bool is_note(const atc_song_event *event) {
    return event->type == ATC_MESSAGE_NOTE_ON;
}

static bool owns(const atc_passage *passage, const atc_song_event *event) {
    return passage->section < 0 || atc_song_owner(passage->song, event) == passage->section;
}

static void place(const atc_passage *passage, const atc_song_event *event,
                  atc_placed_event *placed) {
    placed->event = event;
    placed->frame = placed->end = atc_passage_frame(passage, event->tick);
    if (is_note(event)) {
        placed->end = atc_max64(placed->frame + 1, atc_passage_frame(passage, event->end));
    }
}

static int32_t next_index(const atc_song_track *track, const atc_placed_event *placed,
                          double first_tick) {
    return placed->event == NULL ? atc_song_first_event(track, first_tick)
                                 : (int32_t)(placed->event - track->events) + 1;
}

bool atc_slice_next_event(const atc_slice *slice, const atc_song_track *track,
                          atc_placed_event *placed) {
    for (int32_t i = next_index(track, placed, slice->first_tick);
         i < track->event_count && track->events[i].tick <= slice->last_tick; i++) {
        const atc_song_event *event = &track->events[i];
        place(slice->passage, event, placed);
        if (placed->frame >= slice->from && placed->frame < slice->to &&
            (!is_note(event) || owns(slice->passage, event))) {
            return true;
        }
    }
    return false;
}

bool atc_slice_next_held(const atc_slice *slice, const atc_song_track *track,
                         atc_placed_event *placed) {
    const atc_passage *passage = slice->passage;
    const double opening = atc_passage_tick(passage, slice->from);
    for (int32_t i =
             next_index(track, placed, passage->section < 0 ? 0 : section_of(passage)->lead);
         i < track->event_count && track->events[i].tick < opening; i++) {
        const atc_song_event *event = &track->events[i];
        if (is_note(event) && event->end > opening && owns(passage, event)) {
            place(passage, event, placed);
            if (placed->frame < slice->from && placed->end > slice->from) {
                return true;
            }
        }
    }
    return false;
}

void atc_slice_chase(const atc_slice *slice, const atc_song_track *track, int32_t channel,
                     atc_chase *chase) {
    int32_t count = atc_song_first_event(track, slice->first_tick);
    while (count < track->event_count &&
           atc_passage_frame(slice->passage, track->events[count].tick) < slice->from) {
        count++;
    }
    atc_song_chase(track, count, channel, chase);
}

static int64_t frames_between(const atc_passage *passage, double from, double to) {
    return atc_passage_frame(passage, to) - atc_passage_frame(passage, from);
}

// Counted on each section's own grid, so that a clip comes out whole when they play in a row.
static int64_t frames_through(const atc_passage *passage, double from, double to) {
    const atc_song_adaptive *adaptive = passage->song->adaptive;
    const atc_passage timeline = {passage->song, -1, passage->sample_rate, 0, ATC_NEVER};
    int64_t frames = 0;
    const int32_t end_index = atc_song_started_by(adaptive, to);
    for (int32_t i = atc_max32(atc_song_started_by(adaptive, from) - 1, 0); i < end_index; i++) {
        atc_passage crossed = timeline;
        crossed.section = adaptive->order[i];
        const double start = fmax(from, section_of(&crossed)->start);
        const double end = fmin(to, section_of(&crossed)->end);
        if (start < end) {
            frames += frames_between(&timeline, from, start) + frames_between(&crossed, start, end);
            from = end;
        }
    }
    return from < to ? frames + frames_between(&timeline, from, to) : frames;
}

int32_t atc_slice_next_clip(const atc_slice *slice, const atc_song_track *track, int32_t index) {
    for (int32_t i = index + 1; i < track->audio_clip_count;) {
        const atc_song_audio_clip *audio = &track->audio_clips[i];
        if ((double)audio->clip->start > slice->last_tick) {
            break;
        }
        if ((double)(audio->clip->start + audio->clip->length) >= slice->first_tick) {
            return i;
        }
        i += (double)audio->reach < slice->first_tick ? atc_song_clip_run(i) : 1;
    }
    return -1;
}

// Like a note, a clip belongs where it starts. But it plays on into the sections that follow.
static double first_tick_of(const atc_passage *passage, const atc_song_clip *clip) {
    const double start = (double)clip->start;
    if (owns(passage, &(atc_song_event){.tick = start, .end = start})) {
        return start;
    }
    return start < section_of(passage)->start ? section_of(passage)->start : INFINITY;
}

bool atc_slice_clip(const atc_slice *slice, const atc_song_clip *clip, atc_placed_clip *placed) {
    const atc_passage *passage = slice->passage;
    const double end = (double)clip->start + (double)clip->length;
    const double first = first_tick_of(passage, clip);
    if (isinf(first)) {
        return false;
    }
    *placed = (atc_placed_clip){atc_max64(slice->from, atc_passage_frame(passage, first)),
                                atc_min64(slice->to, atc_passage_frame(passage, end))};
    return placed->from < placed->to;
}

int64_t atc_clip_offset(const atc_passage *passage, const atc_song_clip *clip,
                        atc_clip_trail *trail) {
    const double first = first_tick_of(passage, clip);
    if (trail->clip != clip || trail->tick > first) {
        *trail = (atc_clip_trail){clip, (double)clip->start, 0};
    }
    if (trail->tick < first) {
        trail->frames += frames_through(passage, trail->tick, first);
        trail->tick = first;
    }
    return (int64_t)floor(clip->offset_seconds * passage->sample_rate + 0.5) + trail->frames -
           atc_passage_frame(passage, first);
}

int64_t atc_passage_first_sound(const atc_passage *passage, const atc_song_track *track) {
    const atc_slice slice = atc_slice_of(passage, passage->from, passage->to);
    int64_t first = ATC_NEVER;
    atc_placed_event placed = {0};
    while (track->instrument.kind != ATC_SONG_SILENT && first == ATC_NEVER &&
           atc_slice_next_event(&slice, track, &placed)) {
        first = is_note(placed.event) ? placed.frame : ATC_NEVER;
    }
    for (int32_t i = -1; (i = atc_slice_next_clip(&slice, track, i)) >= 0;) {
        atc_placed_clip clip;
        if (atc_slice_clip(&slice, track->audio_clips[i].clip, &clip)) {
            first = atc_min64(first, clip.from);
        }
    }
    return first;
}
