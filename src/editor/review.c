// What is worked out from the document once the edits pause.
#include "editor/editor.h"
#include "editor/routes.h"
#include "formats/manifest.h"
#include "plan/music.h"
#include "song/validate.h"

#include <json-c/json.h>

static atc_music *compile_manifest(const atc_editor *editor, const atc_host *host) {
    const atc_work *work = &editor->work;
    atc_arena arena = {.host = host};
    atc_reporter reporter = {.host = host, .file = work->path};
    atc_text text = {.host = host};
    atc_music_options options = atc_music_options_defaults();
    options.host = host;
    options.cpu = editor->cpu;
    atc_manifest manifest;
    atc_music *music = NULL;
    atc_document_write(work->document, true, &text);
    if (!text.failed &&
        atc_manifest_parse(&arena, &reporter, work->path, text.bytes, text.size, &manifest) ==
            ATC_OK &&
        atc_music_create(&manifest.def, &options, &music) == ATC_OK) {
        music->host = editor->quiet;
    }
    atc_text_free(&text);
    atc_arena_free(&arena);
    return music;
}

static void find_problems(atc_editor *editor, atc_findings *findings) {
    atc_work *work = &editor->work;
    const atc_song *song = atc_work_song(work);
    atc_check_options options = atc_check_options_defaults();
    options.plan_only = true;
    atc_music_close(work->music);
    work->music = NULL;
    atc_sources_list(editor, song);
    if (song != NULL) {
        (void)atc_document_check(work->document, &options, findings);
    }
    if (song != NULL && song->adaptive != NULL) {
        (void)atc_song_music(song, song->render.sample_rate, &editor->quiet, &work->music);
    } else if (work->kind == ATC_PATH_MANIFEST) {
        const atc_host listing = atc_sources_host(editor, &findings->host);
        work->music = compile_manifest(editor, &listing);
        if (work->music != NULL) {
            (void)atc_check_plan(&work->music->plan, &options, findings);
        }
    }
}

static void add_own_problems(atc_editor *editor, json_object *problems) {
    const atc_host host = atc_collecting_host(&editor->quiet, problems);
    atc_reporter reporter = {.host = &host};
    char refused[PATH_MAX];
    if (atc_folders_take_refused(editor->folders, refused)) {
        atc_report_warning(
            &reporter, "outside-folders", "start the editor with --folder to open it",
            "\"%s\" is not read, as it lies outside the folders that were opened", refused);
    }
    if (editor->work.has_comments) {
        atc_report_warning(&reporter, "comments", "keep notes in a field of your own instead",
                           "the file has comments, which saving it here leaves out");
    }
}

static void look_at_bake(atc_editor *editor) {
    atc_work *work = &editor->work;
    const atc_song *song = atc_work_song(work);
    atc_bake_request request = atc_bake_request_defaults();
    request.rack = atc_editor_rack(editor, &editor->quiet);
    request.hashes = work->hashes;
    atc_reporter reporter = {.host = &editor->quiet};
    char output[PATH_MAX];
    struct stat about;
    work->baked =
        song != NULL && song->adaptive != NULL && atc_bake_output(song, &request, output) &&
        atc_folders_resolve(editor->folders, output, &reporter, work->bake_path) == ATC_OK &&
        stat(work->bake_path, &about) == 0;
    if (work->baked) {
        work->bake_time = about.st_mtime;
        work->bake_is_current = atc_bake_is_current(song, &request);
    }
}

void atc_work_review(atc_editor *editor) {
    atc_findings findings;
    if (editor->work.review_due == 0 || atc_findings_init(&findings, &editor->quiet) != ATC_OK) {
        return;
    }
    editor->work.review_due = 0;
    json_object *problems = json_object_new_array();
    find_problems(editor, &findings);
    add_own_problems(editor, problems);
    atc_collect_findings(problems, &findings);
    atc_findings_free(&findings);
    look_at_bake(editor);
    atc_audition_follow_manifest(editor);
    atc_events_update(&editor->events, "problems", &editor->told.problems, problems);
    atc_work_tell(editor);
}

static void lay_out_section(json_object *sections, const atc_music *music, int32_t index) {
    atc_section_info info;
    (void)atc_music_get_section(music, index, &info);
    json_object *section = atc_put_object(sections, NULL);
    atc_put_text(section, "id", info.id);
    atc_put_number(section, "tempo", info.tempo);
    json_object *signature = atc_put_list(section, "timeSignature");
    atc_put_number(signature, NULL, info.numerator);
    atc_put_number(signature, NULL, info.denominator);
    atc_put_number(section, "bars", info.bars);
    atc_put_number(section, "lengthFrames", (double)info.length_frames);
    atc_put_number(section, "pickupFrames", (double)info.pickup_frames);
}

atc_status atc_route_layout(atc_call *call) {
    atc_work_review(call->editor);
    const atc_music *music = call->editor->work.music;
    atc_put_number(call->reply, "sampleRate",
                   music == NULL ? ATC_OUTPUT_RATE : music->plan.sample_rate);
    json_object *layers = atc_put_list(call->reply, "layers");
    json_object *sections = atc_put_list(call->reply, "sections");
    for (int32_t i = 0; music != NULL && i < music->plan.layer_count; i++) {
        atc_put_text(layers, NULL, music->plan.layers[i].id);
    }
    for (int32_t i = 0; music != NULL && i < music->plan.section_count; i++) {
        lay_out_section(sections, music, i);
    }
    return ATC_OK;
}
