// `attacca info` of a MIDI file. Channels count from 1 here, as on an instrument's panel.
#include "attacca/midi.h"
#include "cli/json_output.h"
#include "cli/midi_kind.h"
#include "cli/text.h"

#include <math.h>
#include <stdio.h>

typedef struct described {
    atc_midi_file *file;
    atc_midi_info info;
} described;

static double seconds_at(const described *midi, double quarter) {
    return atc_tempo_map_seconds_of_quarter(atc_midi_file_tempo_map(midi->file), quarter);
}

static int64_t bar_at(const described *midi, int64_t tick) {
    return atc_meter_map_place(atc_midi_file_meter_map(midi->file), tick * ATC_PPQ / midi->info.ppq)
        .bar;
}

static int64_t bar_count(const described *midi) {
    return midi->info.length == 0 ? 0 : bar_at(midi, midi->info.length - 1);
}

static void print_summary(const described *midi) {
    const atc_midi_info *info = &midi->info;
    char time[32];
    atc_format_duration(time, info->seconds);
    if (info->name[0] != '\0') {
        atc_print_line("%s", info->name);
    }
    printf("MIDI file of type %d, ", (int)info->type);
    if (info->file_ppq == 0) {
        printf("in SMPTE time\n");
    } else {
        printf("%d ticks to the quarter note\n", (int)info->file_ppq);
    }
    printf("\nLength  %s, bars: %lld, notes: %d\n", time, (long long)bar_count(midi),
           (int)info->note_count);
    double slowest = INFINITY;
    double fastest = 0;
    atc_tempo_point tempo;
    for (int32_t i = 0; atc_midi_file_get_tempo(midi->file, i, &tempo) == ATC_OK; i++) {
        slowest = fmin(slowest, tempo.bpm);
        fastest = fmax(fastest, tempo.bpm);
    }
    if (info->tempo_count == 1) {
        printf("Tempo   %.5g BPM\nMeter  ", slowest);
    } else {
        printf("Tempo   %.5g to %.5g BPM, changes: %d\nMeter  ", slowest, fastest,
               (int)info->tempo_count - 1);
    }
    atc_meter_point meter;
    for (int32_t i = 0; atc_midi_file_get_meter(midi->file, i, &meter) == ATC_OK; i++) {
        printf("%s %d/%d", i > 0 ? "," : "", (int)meter.numerator, (int)meter.denominator);
        if (i > 0) {
            printf(" from bar %d", (int)meter.bar);
        }
    }
    printf("\n");
}

static void print_lists(const described *midi) {
    printf("\nTrack   Notes  Channels  Name\n");
    atc_midi_track track;
    for (int32_t i = 0; atc_midi_file_get_track(midi->file, i, &track) == ATC_OK; i++) {
        char channels[4 * ATC_MIDI_CHANNELS] = "-";
        int length = 0;
        for (uint32_t channel = 0; channel < ATC_MIDI_CHANNELS; channel++) {
            if ((track.channels >> channel) % 2 != 0) {
                length += snprintf(channels + length, sizeof channels - (size_t)length, "%s%u",
                                   length > 0 ? "," : "", (unsigned)channel + 1);
            }
        }
        atc_print_line("%5d %7d  %-8s  %s", (int)i + 1, (int)track.note_count, channels,
                       track.name);
    }
    atc_midi_event marker;
    for (int32_t i = 0; atc_midi_file_get_marker(midi->file, i, &marker) == ATC_OK; i++) {
        char time[32];
        atc_format_duration(time, seconds_at(midi, (double)marker.tick / midi->info.ppq));
        printf("%s", i == 0 ? "\n  Bar     Time  Marker\n" : "");
        atc_print_line("%5lld %8s  %s", (long long)bar_at(midi, marker.tick), time, marker.text);
    }
}

static json_object *describe_track(const atc_midi_track *track) {
    json_object *channels = json_object_new_array();
    for (uint32_t channel = 0; channel < ATC_MIDI_CHANNELS; channel++) {
        if ((track->channels >> channel) % 2 != 0) {
            atc_output_append(channels, json_object_new_int((int32_t)channel + 1));
        }
    }
    json_object *object = json_object_new_object();
    atc_output_put(object, "name", json_object_new_string(track->name));
    atc_output_put(object, "notes", json_object_new_int(track->note_count));
    atc_output_put(object, "channels", channels);
    return object;
}

static json_object *moment(const described *midi, double quarter) {
    json_object *object = json_object_new_object();
    atc_output_put(object, "quarter", atc_output_number(quarter, 15));
    atc_output_put(object, "seconds", atc_output_number(seconds_at(midi, quarter), 15));
    return object;
}

static json_object *new_list(json_object *root, const char *name) {
    atc_output_put(root, name, json_object_new_array());
    return json_object_object_get(root, name);
}

static void add_lists(const described *midi, json_object *root) {
    json_object *list = new_list(root, "tempos");
    atc_tempo_point tempo;
    for (int32_t i = 0; atc_midi_file_get_tempo(midi->file, i, &tempo) == ATC_OK; i++) {
        json_object *item = moment(midi, tempo.quarter);
        atc_output_put(item, "bpm", atc_output_number(tempo.bpm, 15));
        atc_output_append(list, item);
    }
    list = new_list(root, "meters");
    atc_meter_point meter;
    for (int32_t i = 0; atc_midi_file_get_meter(midi->file, i, &meter) == ATC_OK; i++) {
        json_object *item = json_object_new_object();
        atc_output_put(item, "bar", json_object_new_int(meter.bar));
        atc_output_put(item, "numerator", json_object_new_int(meter.numerator));
        atc_output_put(item, "denominator", json_object_new_int(meter.denominator));
        atc_output_append(list, item);
    }
    list = new_list(root, "tracks");
    atc_midi_track track;
    for (int32_t i = 0; atc_midi_file_get_track(midi->file, i, &track) == ATC_OK; i++) {
        atc_output_append(list, describe_track(&track));
    }
    list = new_list(root, "markers");
    atc_midi_event marker;
    for (int32_t i = 0; atc_midi_file_get_marker(midi->file, i, &marker) == ATC_OK; i++) {
        json_object *item = moment(midi, (double)marker.tick / midi->info.ppq);
        atc_output_put(item, "bar", json_object_new_int64(bar_at(midi, marker.tick)));
        atc_output_put(item, "name", json_object_new_string(marker.text));
        atc_output_append(list, item);
    }
}

static atc_status print_json(const described *midi) {
    const atc_midi_info *info = &midi->info;
    json_object *root = json_object_new_object();
    atc_output_put(root, "type", json_object_new_string("midi"));
    atc_output_put(root, "name", json_object_new_string(info->name));
    atc_output_put(root, "format", json_object_new_int(info->type));
    atc_output_put(root, "ppq", info->file_ppq == 0 ? NULL : json_object_new_int(info->file_ppq));
    atc_output_put(root, "seconds", atc_output_number(info->seconds, 15));
    atc_output_put(root, "bars", json_object_new_int64(bar_count(midi)));
    atc_output_put(root, "notes", json_object_new_int(info->note_count));
    atc_output_put(root, "warnings", json_object_new_int(info->warning_count));
    add_lists(midi, root);
    return atc_output_print(root);
}

atc_status atc_midi_describe(const atc_piece_request *request, bool json) {
    described midi = {0};
    ATC_TRY(atc_midi_file_open(request->path, request->host, &midi.file));
    atc_status status = atc_midi_file_get_info(midi.file, &midi.info);
    if (json) {
        status = print_json(&midi);
    } else {
        print_summary(&midi);
        print_lists(&midi);
    }
    atc_midi_file_close(midi.file);
    return status;
}
