// Where things lie: ticks as frames, and the section that an event or a marker belongs to.
#include "song/reader.h"

#include <math.h>

int32_t atc_song_first_event(const atc_song_track *track, double tick) {
    int32_t low = 0;
    for (int32_t high = track->event_count; low < high;) {
        const int32_t middle = (low + high) / 2;
        if (track->events[middle].tick < tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

int64_t atc_song_frame(const atc_song *song, double tick, int32_t sample_rate) {
    return atc_tempo_map_frame_of_quarter(song->maps.tempo, tick / song->ppq, sample_rate);
}

double atc_song_tick_at(const atc_song *song, int64_t frame, int32_t sample_rate) {
    return atc_tempo_map_quarter_at_frame(song->maps.tempo, frame, sample_rate) * song->ppq;
}

double atc_song_bar_line(const atc_song *song, double tick, atc_rounding rounding) {
    const double common = atc_clamp(tick, 0, 2.0 * ATC_SONG_MAX_TICK) * ATC_PPQ / song->ppq;
    const int64_t whole = (int64_t)(rounding == ATC_ROUND_CEIL ? ceil(common) : common);
    return (double)atc_meter_map_quantize(song->maps.meter, whole, ATC_METER_BAR, rounding) *
           song->ppq / ATC_PPQ;
}

int64_t atc_song_section_frame(const atc_song *song, const atc_song_section *section, double tick,
                               int32_t sample_rate) {
    const double quarter = (tick - section->downbeat) / song->ppq;
    // A pickup is a length, so its halves round away from the downbeat, as in the plan.
    if (quarter < 0) {
        return -(int64_t)floor(-quarter * sample_rate * 60 / section->maps.tempos[0].bpm + 0.5);
    }
    return atc_tempo_map_frame_of_quarter(section->maps.tempo, quarter, sample_rate);
}

int32_t atc_song_started_by(const atc_song_adaptive *adaptive, double tick) {
    int32_t low = 0;
    for (int32_t high = adaptive->section_count; low < high;) {
        const int32_t middle = (low + high) / 2;
        if (adaptive->sections[adaptive->order[middle]].start <= tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static int32_t section_at(const atc_song_adaptive *adaptive, double tick, int32_t started) {
    const int32_t index = started == 0 ? -1 : adaptive->order[started - 1];
    return index >= 0 && tick < adaptive->sections[index].end ? index : -1;
}

static double earliest_note(const atc_song *song, const atc_song_section *section) {
    return section->pickup - ATC_SONG_EARLY_SECONDS * section->maps.tempos[0].bpm / 60 * song->ppq;
}

static int32_t owner_of(const atc_song *song, const atc_song_event *event, int32_t started) {
    const atc_song_adaptive *adaptive = song->adaptive;
    if (started < adaptive->section_count) {
        const atc_song_section *next = &adaptive->sections[adaptive->order[started]];
        const bool early = event->tick >= earliest_note(song, next) &&
                           event->end - next->pickup > next->pickup - event->tick;
        if (event->tick >= next->pickup || early) {
            return adaptive->order[started];
        }
    }
    return section_at(adaptive, event->tick, started);
}

int32_t atc_song_owner(const atc_song *song, const atc_song_event *event) {
    return owner_of(song, event, atc_song_started_by(song->adaptive, event->tick));
}

int32_t atc_song_next_owner(const atc_song *song, const atc_song_event *event, int32_t *started) {
    const atc_song_adaptive *adaptive = song->adaptive;
    while (*started < adaptive->section_count &&
           adaptive->sections[adaptive->order[*started]].start <= event->tick) {
        ++*started;
    }
    return owner_of(song, event, *started);
}

static double find_lead(const atc_song *song, int32_t index) {
    const atc_song_section *section = &song->adaptive->sections[index];
    double lead = section->pickup;
    for (int32_t i = 0; i < song->track_count; i++) {
        const atc_song_track *track = &song->tracks[i];
        for (int32_t j = atc_song_first_event(track, earliest_note(song, section));
             !track->mute && j < track->event_count && track->events[j].tick < lead; j++) {
            if (atc_song_owner(song, &track->events[j]) == index) {
                lead = track->events[j].tick;
            }
        }
    }
    return lead;
}

void atc_song_place_sections(atc_song_reader *reader) {
    const atc_song_adaptive *adaptive = reader->adaptive;
    for (int32_t i = 0; i < adaptive->section_count; i++) {
        reader->sections[i].lead = find_lead(reader->song, i);
    }
    for (int32_t i = 0; i < adaptive->marker_count; i++) {
        const double tick = (double)reader->markers[i].tick;
        const int32_t index = section_at(adaptive, tick, atc_song_started_by(adaptive, tick));
        reader->markers[i].section =
            index >= 0 && tick >= adaptive->sections[index].downbeat ? index : -1;
    }
}
