#include "cli/project_piece.h"

#include "arrangement/project.h"
#include "cli/text.h"

static void survey_script(atc_project_piece *piece) {
    for (size_t i = 0; i < piece->script.count; i++) {
        const atc_arrangement_line *line = &piece->script.lines[i];
        if (line->verb == ATC_VERB_PLAY || line->verb == ATC_VERB_RESUME) {
            piece->last_play = line->frame;
        }
        if (line->verb >= ATC_VERB_PLAY) {
            piece->last_transport = line->frame;
        }
    }
}

atc_status atc_project_piece_open(atc_project_piece *piece, const atc_piece_request *request) {
    *piece = (atc_project_piece){.script_path = request->script, .end = ATC_NEVER};
    ATC_TRY(atc_project_open(request->path, request->host, &piece->project));
    if (request->start != NULL && atc_project_find_section(piece->project, request->start) < 0) {
        return ATC_CLI_FAIL(ATC_UNKNOWN_NAME, request->path,
                            "`attacca info` lists the project's names",
                            "there is no section \"%s\"", request->start);
    }
    piece->sample_rate =
        request->sample_rate != 0 ? request->sample_rate : piece->project->def.sample_rate;
    if (request->script != NULL) {
        ATC_TRY(atc_arrangement_script_open(request->script, piece->project, piece->sample_rate,
                                            &piece->script));
        survey_script(piece);
    }
    atc_arrangement_options options = atc_arrangement_options_defaults();
    options.sample_rate = piece->sample_rate;
    options.cpu = request->cpu;
    options.event_capacity = 4096;
    const atc_status status = atc_arrangement_create(piece->project, &options, &piece->arrangement);
    if (status != ATC_OK) {
        return ATC_CLI_FAIL(status, request->path, "", "cannot play it: %s",
                            atc_status_text(status));
    }
    if (request->record != NULL) {
        ATC_TRY(atc_project_recorder_open(&piece->recorder, request->record, piece->arrangement));
    }
    if (request->start != NULL) {
        // As if the project began there: nothing is scheduled, and so nothing is told.
        ATC_TRY(
            atc_project_piece_send(piece, (atc_arrangement_line){.verb = ATC_VERB_GOTO,
                                                                 .name = request->start,
                                                                 .change = atc_change_defaults()}));
        atc_arrangement_render(piece->arrangement, NULL, 0);
        for (atc_arrangement_event event; atc_project_piece_poll(piece, &event);) {
        }
    }
    return atc_project_piece_send(piece, (atc_arrangement_line){.verb = ATC_VERB_PLAY});
}

atc_status atc_project_piece_close(atc_project_piece *piece) {
    atc_arrangement_state state = {0};
    (void)atc_arrangement_get_state(piece->arrangement, &state);
    const atc_status status = atc_project_recorder_close(&piece->recorder, state.frame);
    atc_arrangement_script_free(&piece->script);
    atc_arrangement_destroy(piece->arrangement);
    atc_project_close(piece->project);
    return status;
}

atc_status atc_project_piece_send(atc_project_piece *piece, atc_arrangement_line line) {
    ATC_TRY(atc_arrangement_line_apply(&line, piece->arrangement));
    atc_project_recorder_note(&piece->recorder, &line);
    return ATC_OK;
}

int64_t atc_project_piece_next_line(const atc_project_piece *piece) {
    return piece->sent < piece->script.count ? piece->script.lines[piece->sent].frame : ATC_NEVER;
}

atc_status atc_project_piece_follow(atc_project_piece *piece, int64_t frame) {
    for (; atc_project_piece_next_line(piece) <= frame; piece->sent++) {
        const atc_arrangement_line *line = &piece->script.lines[piece->sent];
        (void)atc_arrangement_at(piece->arrangement, line->frame);
        const atc_status status = atc_project_piece_send(piece, *line);
        (void)atc_arrangement_at(piece->arrangement, ATC_NOW);
        if (status == ATC_QUEUE_FULL) {
            return status;
        }
        if (status != ATC_OK) {
            return ATC_CLI_FAIL(status, piece->script_path, "", "line %d failed: %s",
                                (int)line->line, atc_status_text(status));
        }
    }
    return ATC_OK;
}

bool atc_project_piece_poll(atc_project_piece *piece, atc_arrangement_event *event) {
    const bool taken = atc_arrangement_poll(piece->arrangement, event);
    if (taken && event->type >= ATC_ARRANGEMENT_PAUSED && event->frame >= piece->last_play) {
        piece->end = atc_min64(piece->end, atc_max64(event->frame, piece->last_transport));
    }
    return taken;
}

bool atc_as_player_event(const atc_arrangement_event *own, atc_event *event) {
    static const int32_t types[] = {
        [ATC_ARRANGEMENT_SCHEDULED] = ATC_EVENT_SCHEDULED,
        [ATC_ARRANGEMENT_APPLIED] = -1,
        [ATC_ARRANGEMENT_CANCELLED] = ATC_EVENT_CANCELLED,
        [ATC_ARRANGEMENT_SECTION] = ATC_EVENT_SECTION,
        [ATC_ARRANGEMENT_BAR] = ATC_EVENT_BAR,
        [ATC_ARRANGEMENT_BEAT] = ATC_EVENT_BEAT,
        [ATC_ARRANGEMENT_PAUSED] = -1,
        [ATC_ARRANGEMENT_STOPPED] = ATC_EVENT_STOPPED,
        [ATC_ARRANGEMENT_FINISHED] = ATC_EVENT_FINISHED,
    };
    const bool shared = types[own->type] >= 0;
    *event = (atc_event){.type = shared ? (atc_event_type)types[own->type] : ATC_EVENT_SECTION,
                         .frame = own->frame,
                         .at = own->at,
                         .name = own->name,
                         .section = -1,
                         .rule = -1,
                         .bar = (int32_t)own->bar,
                         .beat = own->beat};
    return shared;
}
