#include "plan/compiler.h"

#include "base/sized.h"

static atc_status compile_header(atc_compiler *compiler) {
    const atc_music_def *def = &compiler->def;
    atc_plan *plan = compiler->plan;
    ATC_TRY(atc_check_optional(compiler, NULL, "sampleRate", def->sample_rate, 0,
                               &atc_range_sample_rate));
    ATC_TRY(atc_check_optional(compiler, NULL, "tempo", def->tempo, 0, &atc_range_tempo));
    ATC_TRY(atc_check_time_signature(compiler, NULL, def->numerator, def->denominator));
    plan->sample_rate = def->sample_rate;
    atc_names *names = NULL;
    ATC_NEW(&compiler->music->arena, names, 3);
    plan->section_names = compiler->section_names = &names[0];
    plan->layer_names = compiler->layer_names = &names[1];
    plan->parameter_names = compiler->parameter_names = &names[2];
    return atc_keep_text(compiler, def->uid == NULL ? "" : def->uid, &plan->uid);
}

static atc_status compile(atc_compiler *compiler, const atc_music_def *def,
                          const atc_music_options *given) {
    atc_music_options options = atc_music_options_defaults();
    if (def == NULL || atc_sized_read(&compiler->def, sizeof compiler->def, def) != ATC_OK ||
        atc_sized_read(&options, sizeof options, given) != ATC_OK) {
        return ATC_FAIL(&compiler->reporter, ATC_INVALID_ARGUMENT, "invalid-struct",
                        "start from atc_music_def_defaults()",
                        "the definition is null or has a wrong size field");
    }
    ATC_TRY(compile_header(compiler));
    ATC_TRY(atc_compile_parameters(compiler));
    ATC_TRY(atc_declare_sections(compiler));
    ATC_TRY(atc_compile_layers(compiler));
    ATC_TRY(atc_compile_curves(compiler));
    ATC_TRY(atc_compile_sections(compiler));
    ATC_TRY(atc_compile_rules(compiler));
    return atc_finish_sources(compiler, &options);
}

atc_status atc_music_compile(atc_music *music, const atc_music_def *def,
                             const atc_music_options *options, const atc_source_opener *opener) {
    atc_compiler compiler = {
        .music = music,
        .plan = &music->plan,
        .def = atc_music_def_defaults(),
        .opener = opener,
        .reporter = {.host = &music->host, .file = music->path},
        .scratch = {.host = &music->host},
        .resampler_arena = {.host = &music->host},
    };
    const atc_status status = compile(&compiler, def, options);
    if (status == ATC_OUT_OF_MEMORY) {
        atc_report_out_of_memory(&compiler.reporter);
    }
    music->warning_count += compiler.reporter.warnings;
    atc_release(&music->host, compiler.sources);
    atc_arena_free(&compiler.resampler_arena);
    atc_arena_free(&compiler.scratch);
    return status;
}
