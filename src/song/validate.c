// The adaptive block's problems.
#include "song/validate.h"

#include "base/host.h"
#include "plan/music.h"
#include "plan/place.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ADAPTIVE ATC_FIELD(NULL, "adaptive")
#define SECTION(section) ATC_ITEM(ADAPTIVE, "sections", (section)->index)

enum {
    LONGEST_STINGER_BARS = 4
};

// A boundary that is less than a beat from a bar line is a slip. More is music that would be lost.
static void check_bars(const atc_song *song, const atc_song_section *section,
                       atc_reporter *reporter) {
    const double beat = 4.0 * song->ppq / section->maps.meters[0].denominator;
    const double start_off = fabs((double)section->written_start - section->start);
    const double end_off = fabs((double)section->written_end - section->end);
    const double off = fmax(start_off, end_off);
    if (off < 1) {
        return;
    }
    char remedy[128];
    (void)snprintf(remedy, sizeof remedy, "put it on bar lines, such as ticks %.0f to %.0f",
                   section->start, section->end);
    atc_at(reporter, ATC_FIELD(SECTION(section), start_off > end_off ? "start" : "end"));
    if (off < beat) {
        atc_report_warning(reporter, "off-bar", remedy,
                           "section \"%s\" is %.0f ticks off a bar line, and is rounded to it",
                           section->def.id, off);
    } else {
        atc_report_error(reporter, "not-whole-bars", remedy,
                         "section \"%s\", from tick %lld to %lld, is not whole bars",
                         section->def.id, (long long)section->written_start,
                         (long long)section->written_end);
    }
}

static void check_stinger(const atc_song_section *section, atc_reporter *reporter) {
    if (section->bars > LONGEST_STINGER_BARS) {
        atc_report_warning(atc_at(reporter, SECTION(section)), "long-stinger",
                           "shorten it, or make it a section",
                           "stinger \"%s\" lasts %d bars, which is more than %d", section->def.id,
                           (int)section->bars, LONGEST_STINGER_BARS);
    }
    if (section->def.pickup_beats > 0 && section->downbeat == section->start) {
        atc_report_error(atc_at(reporter, ATC_FIELD(SECTION(section), "pickupBeats")),
                         "long-pickup", "shorten the pickup, or lengthen the stinger",
                         "the pickup of stinger \"%s\" leaves no room for its downbeat",
                         section->def.id);
    }
}

static void check_sections(const atc_song *song, atc_reporter *reporter) {
    const atc_song_adaptive *adaptive = song->adaptive;
    const atc_song_section *before = NULL; // the one that reaches furthest so far
    for (int32_t i = 0; i < adaptive->section_count; i++) {
        const atc_song_section *section = &adaptive->sections[adaptive->order[i]];
        check_bars(song, section, reporter);
        if (before != NULL && section->start < before->end) {
            atc_report_error(atc_at(reporter, SECTION(section)), "sections-overlap",
                             "move or shorten one of the two", "section \"%s\" overlaps \"%s\"",
                             section->def.id, before->def.id);
        } else if (before != NULL && section->pickup < before->end) {
            atc_report_warning(
                atc_at(reporter, ATC_FIELD(SECTION(section), "pickupBeats")), "pickup-overlaps",
                "leave an empty bar before it for the pickup",
                "the pickup of \"%s\" lies in \"%s\", which gives up its notes there",
                section->def.id, before->def.id);
        }
        if (section->def.kind == ATC_KIND_STINGER) {
            check_stinger(section, reporter);
        }
        before = before == NULL || section->end > before->end ? section : before;
    }
}

static const atc_song_section *find_section(const atc_song_adaptive *adaptive, const char *name) {
    const atc_song_section *named = NULL;
    for (int32_t i = 0; i < adaptive->section_count; i++) {
        const atc_song_section *section = &adaptive->sections[i];
        if (strcmp(section->def.id, name) == 0) {
            return section;
        }
        named = named == NULL && strcmp(section->def.name, name) == 0 ? section : named;
    }
    return named;
}

static void check_start(const atc_song_adaptive *adaptive, atc_reporter *reporter) {
    static const char remedy[] = "name the section that the music starts with";
    atc_at(reporter, ATC_FIELD(ADAPTIVE, "start"));
    if (adaptive->start == NULL) {
        atc_report_error(reporter, "no-start", remedy, "\"start\" is missing");
        return;
    }
    const atc_song_section *section = find_section(adaptive, adaptive->start);
    if (section == NULL || section->def.kind != ATC_KIND_SECTION) {
        atc_report_error(reporter, "bad-start", remedy, "the start, \"%s\", is not a %ssection",
                         adaptive->start, section == NULL ? "" : "playable ");
    }
}

// One warning for each track and section.
static void check_held_notes(const atc_song *song, const atc_song_track *track,
                             atc_reporter *reporter) {
    int32_t reported = -1;
    int32_t started = 0;
    for (int32_t i = 0; i < track->event_count; i++) {
        const atc_song_event *note = &track->events[i];
        const int32_t owner = atc_song_next_owner(song, note, &started);
        if (owner < 0 || owner == reported || note->end <= song->adaptive->sections[owner].end) {
            continue;
        }
        const atc_song_section *section = &song->adaptive->sections[owner];
        const atc_meter_place place =
            atc_meter_map_place(song->maps.meter, (int64_t)(note->tick * ATC_PPQ / song->ppq));
        atc_report_warning(atc_at(reporter, ATC_ITEM(NULL, "tracks", track->index)),
                           "note-crosses-section", "shorten the note, or split it at the bar line",
                           "a note of \"%s\" from bar %lld, beat %d runs past the end of \"%s\", "
                           "and is cut there",
                           track->name, (long long)place.bar, (int)place.beat, section->def.id);
        reported = owner;
    }
}

static int by_id(const void *left, const void *right) {
    const atc_song_marker *a = *(const atc_song_marker *const *)left;
    const atc_song_marker *b = *(const atc_song_marker *const *)right;
    const int order = strcmp(a->id, b->id);
    return order != 0 ? order : (a > b) - (a < b);
}

static atc_status check_markers(const atc_song_adaptive *adaptive, atc_reporter *reporter) {
    const size_t size = sizeof(const atc_song_marker *);
    const atc_song_marker **sorted =
        atc_allocate(reporter->host, (size_t)adaptive->marker_count + 1, size);
    if (sorted == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < adaptive->marker_count; i++) {
        const atc_song_marker *marker = sorted[i] = &adaptive->markers[i];
        atc_at(reporter, ATC_ITEM(ADAPTIVE, "markers", i));
        if (marker->section < 0) {
            atc_report_warning(reporter, "stray-marker", "move it into a section",
                               "marker \"%s\" lies in no section, so it is left out", marker->name);
        } else if (marker->tail && !marker->exit) {
            atc_report_warning(reporter, "tail-without-exit", "give it \"exit\": true",
                               "marker \"%s\" is no exit, so it gets no tails", marker->name);
        }
    }
    qsort(sorted, (size_t)adaptive->marker_count, size, by_id);
    for (int32_t i = 1; i < adaptive->marker_count; i++) {
        if (sorted[i]->id[0] != '\0' && strcmp(sorted[i]->id, sorted[i - 1]->id) == 0) {
            const int32_t index = (int32_t)(sorted[i] - adaptive->markers);
            atc_report_error(
                atc_at(reporter, ATC_FIELD(ATC_ITEM(ADAPTIVE, "markers", index), "id")),
                "duplicate-id", "give it an id of its own", "two markers have the id \"%s\"",
                sorted[i]->id);
        }
    }
    atc_release(reporter->host, sorted);
    return ATC_OK;
}

// From a place in the plan to the place in the song that it came from.
static void place_in_song(const atc_song *song, const char *place, char out[static 256]) {
    static const char layers[] = "layers[";
    if (song->adaptive->implicit_main && strncmp(place, layers, strlen(layers)) == 0) {
        char *rest = NULL;
        const long index = strtol(place + strlen(layers), &rest, 10);
        (void)snprintf(out, 256, "adaptive.layers[%ld%.200s", index - 1, rest);
    } else {
        (void)snprintf(out, 256, "adaptive%s%.240s", place[0] == '\0' ? "" : ".", place);
    }
}

typedef struct relay {
    const atc_song *song;
    const atc_host *host;
    bool skips_start;
} relay;

static void relay_diagnostic(void *context, const atc_diagnostic *diagnostic) {
    const relay *to = context;
    char place[256];
    place_in_song(to->song, diagnostic->place, place);
    atc_diagnostic moved = *diagnostic;
    moved.file = to->song->path;
    moved.place = place;
    if (to->host->report != NULL && !(to->skips_start && strcmp(diagnostic->place, "start") == 0)) {
        to->host->report(to->host->report_context, &moved);
    }
}

static atc_status make_music(relay *to, int32_t sample_rate, atc_music **music) {
    atc_host host = *to->host;
    host.report = relay_diagnostic;
    host.report_context = to;
    atc_music_options options = atc_music_options_defaults();
    options.host = &host;
    atc_arena arena = {.host = to->host};
    atc_song_plan plan;
    *music = NULL;
    atc_status status = atc_song_plan_create(to->song, sample_rate, &arena, &plan);
    status = status == ATC_OK ? atc_music_create(&plan.def, &options, music) : status;
    atc_arena_free(&arena);
    if (status == ATC_OK) {
        (*music)->host = *to->host;
    }
    return status;
}

atc_status atc_song_music(const atc_song *song, int32_t sample_rate, const atc_host *host,
                          atc_music **music) {
    atc_host resolved;
    ATC_TRY(atc_host_resolve(host, &resolved));
    return make_music(&(relay){song, &resolved, false}, sample_rate, music);
}

// Gives the music too, if there is any and it compiles.
static atc_status validate(const atc_song *song, const atc_host *host, atc_music **music) {
    atc_reporter reporter = {.host = host, .file = song->path};
    atc_song_validate_tracks(song, &reporter);
    if (song->adaptive != NULL) {
        check_sections(song, &reporter);
        check_start(song->adaptive, &reporter);
        ATC_TRY(check_markers(song->adaptive, &reporter));
        for (int32_t i = 0; i < song->track_count; i++) {
            check_held_notes(song, &song->tracks[i], &reporter);
        }
        if (song->master.insert_count > 0) {
            atc_report_warning(atc_at(&reporter, ATC_FIELD(ATC_FIELD(NULL, "master"), "inserts")),
                               "master-inserts", "put them on the game's music bus instead",
                               "master inserts act on the sum of the layers, so they are neither "
                               "baked nor heard in adaptive play");
        }
        const atc_status status =
            make_music(&(relay){song, host, true}, song->render.sample_rate, music);
        if (status != ATC_OK) {
            return status == ATC_OUT_OF_MEMORY ? status : ATC_INVALID_DATA;
        }
    }
    return reporter.errors > 0 ? ATC_INVALID_DATA : ATC_OK;
}

atc_status atc_song_validate(const atc_song *song, const atc_host *host) {
    atc_host resolved;
    ATC_TRY(atc_host_resolve(host, &resolved));
    atc_music *music = NULL;
    const atc_status status = validate(song, &resolved, &music);
    atc_music_close(music);
    return status;
}

atc_status atc_song_check(const atc_song *song, const atc_check_options *options,
                          atc_findings *findings) {
    atc_music *music = NULL;
    atc_status status = validate(song, &findings->host, &music);
    status = status == ATC_INVALID_DATA ? ATC_OK : status;
    const size_t first = findings->count;
    if (status == ATC_OK && music != NULL) {
        atc_check_options silent = *options;
        silent.plan_only = true;
        status = atc_check_music(music, &silent, findings);
    }
    atc_music_close(music);
    for (size_t i = first; status == ATC_OK && i < findings->count; i++) {
        char *place = atc_findings_allocate(findings, 256, 1);
        if (place != NULL) {
            place_in_song(song, findings->problems[i].place, place);
            findings->problems[i].place = place;
        }
    }
    return status == ATC_OK ? findings->status : status;
}
