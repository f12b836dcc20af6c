// How time and memory grow when the input is ten times as large. Each job runs in a process of its
// own, so that its peak counts what json-c and libsndfile take too. `bench_scale JOB` runs only the
// jobs whose names begin so. The peer is json-c reading the same file, which is linear by design.
#include "measure.h"
#include "scale_inputs.h"

#include "attacca/player.h"
#include "attacca/sequence.h"
#include "bake/bake.h"
#include "import/import.h"
#include "packer/packer.h"
#include "song/document.h"
#include "song/midi.h"

#include <json-c/json.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FEWEST_ROUNDS = 5,
    MOST_ROUNDS = 25,
    ROUNDS_MILLISECONDS = 4000, // after which no more than the fewest are run
    PLAYED_BLOCKS = 12000,      // of 10 ms
};

typedef struct cost {
    double milliseconds, megabytes;
} cost;

static const atc_host quiet = {.size = sizeof quiet};
static scale_shape shape;
static cost start;

static cost so_far(void) {
    struct rusage usage;
    require(getrusage(RUSAGE_SELF, &usage) == 0, "reading the peak of memory");
    return (cost){process_microseconds() / 1e3, (double)usage.ru_maxrss / 1e3};
}

// Leaves the time of a job's preparation out.
static void begin(void) {
    start.milliseconds = so_far().milliseconds;
}

// ---- The jobs. Their process ends after them, so they free nothing.

static atc_music *music_at(const char *path) {
    const atc_music_options options = {sizeof options, .host = &quiet};
    atc_music *music = NULL;
    require(atc_music_open(path, &options, &music) == ATC_OK, path);
    return music;
}

static void open_manifest(void) {
    (void)music_at("music.mmusic");
}

static void open_pack(void) {
    (void)music_at("music.mpack");
}

static void play(void) {
    atc_music *music = music_at("music.mpack");
    atc_player_options options = atc_player_options_defaults();
    options.streaming = ATC_STREAMING_PUMPED;
    atc_player *player = NULL;
    begin();
    require(atc_player_create(music, &options, &player) == ATC_OK &&
                atc_player_play(player, NULL) == ATC_OK,
            "starting to play");
    for (int32_t block = 0; block < PLAYED_BLOCKS; block++) {
        float out[2 * 80];
        (void)atc_player_set(player, "area", (float)(block / 300 % shape.sections));
        (void)atc_player_pump(player, 0);
        atc_player_render(player, out, 80);
        for (atc_event event; atc_player_poll(player, &event);) {
        }
    }
    atc_stats stats;
    require(atc_player_get_stats(player, &stats) == ATC_OK && stats.transitions > 20, "playing");
}

static void check_music(bool plan_only) {
    atc_check_options options = atc_check_options_defaults();
    options.plan_only = plan_only;
    atc_findings findings;
    require(atc_findings_init(&findings, NULL) == ATC_OK &&
                atc_check_file("music.mmusic", ATC_CPU_BEST, &options, &findings) == ATC_OK &&
                findings.music != NULL,
            "checking");
}

static void check_plan(void) {
    check_music(true);
}

static void check_sound(void) {
    check_music(false);
}

static void pack(void) {
    const atc_pack_request request = {&quiet, .manifest_path = "music.mmusic",
                                      .pack_path = "music.mpack", .pcm = true};
    require(atc_pack_music(&request, NULL) == ATC_OK, "packing");
}

static void import_into(const char *manifest) {
    const atc_import_options options = {&quiet, "stems", manifest,
                                        .tempo = shape.rules == SCALE_FAMILIES ? 0 : 120};
    atc_import *import = NULL;
    require(atc_import_folder(&options, &import) == ATC_OK &&
                import->section_count == shape.sections && atc_import_save(import) == ATC_OK,
            "importing");
}

static void import_anew(void) {
    (void)remove("imported.mmusic");
    import_into("imported.mmusic");
}

static void import_again(void) {
    import_into("imported.mmusic");
}

// With `renames`, each section's id begins with another letter.
static void copy_text(const char *from, const char *to, bool renames) {
    FILE *source = fopen(from, "r");
    FILE *copy = fopen(to, "w");
    require(source != NULL && copy != NULL, "copying a file");
    for (char line[512]; fgets(line, sizeof line, source) != NULL;) {
        for (char *id = line; renames && (id = strstr(id, "\"place")) != NULL;) {
            id[1] = 'g';
        }
        (void)fputs(line, copy);
    }
    require(fclose(source) == 0 && fclose(copy) == 0, "copying a file");
}

static void import_renamed(void) {
    copy_text("imported.mmusic", "renamed.mmusic", true);
    copy_text("imported.mimport", "renamed.mimport", false);
    begin();
    import_into("renamed.mmusic");
}

// A manifest written by hand, which gains all the sections.
static void import_added(void) {
    FILE *file = fopen("added.mmusic", "w");
    require(file != NULL &&
                fputs("{\"tempo\": 120, \"sections\": [{\"id\": \"rest\", \"bars\": 1}]}", file) >=
                    0 &&
                fclose(file) == 0,
            "writing a manifest");
    (void)remove("added.mimport");
    import_into("added.mmusic");
}

static void parse_song(void) {
    require(json_object_from_file("song.msong") != NULL, "parsing");
}

static atc_document *song(void) {
    atc_document *document = NULL;
    require(atc_document_open("song.msong", &quiet, &document) == ATC_OK, "opening the song");
    begin();
    return document;
}

static void open_song(void) {
    const cost before = start;
    (void)song();
    start = before;
}

static void save_song(void) {
    require(atc_document_save_copy(song(), "copy.msong") == ATC_OK, "saving");
}

static void check_song(void) {
    const atc_check_options options = atc_check_options_defaults();
    atc_findings findings;
    require(atc_findings_init(&findings, NULL) == ATC_OK &&
                atc_document_check(song(), &options, &findings) == ATC_OK && findings.errors == 0,
            "checking the song");
}

static void bake(bool anew) {
    char output[64] = "baked/song.mmusic";
    if (anew) {
        (void)snprintf(output, sizeof output, "baked/%d.mmusic", (int)getpid());
    }
    (void)mkdir("baked", 0700);
    const atc_bake_request request = {
        .rack.host = &quiet, .output = output, .codec = ATC_CODEC_WAV, .jobs = 1};
    const atc_song *snapshot = atc_document_song(song());
    atc_bake_report report;
    require(atc_bake(snapshot, &request, &report) == ATC_OK && (!anew || report.reused == 0),
            "baking");
}

static void bake_anew(void) {
    bake(true);
}

static void bake_again(void) {
    bake(false);
}

static void export_midi(void) {
    require(atc_song_export_midi(atc_document_song(song()), "song.mid", &quiet) == ATC_OK,
            "exporting");
}

static atc_midi_file *midi(void) {
    atc_midi_file *file = NULL;
    require(atc_midi_file_open("song.mid", &quiet, &file) == ATC_OK, "opening the MIDI file");
    return file;
}

static void open_midi(void) {
    atc_timeline *timeline = NULL;
    require(atc_timeline_from_midi(midi(), &quiet, &timeline) == ATC_OK, "making a timeline");
}

static void import_midi(void) {
    require(atc_song_import_midi(midi(), NULL, "imported.msong", &quiet) == ATC_OK, "importing");
}

// Later jobs read what these write.
static void prepare(void) {
    if (shape.notes == 0) {
        write_scale_music(shape);
        pack();
        import_anew();
    } else {
        write_scale_song(shape);
        export_midi();
    }
}

static const struct {
    const char *name;
    void (*run)(void);
    bool of_song;
} jobs[] = {
    {"open a manifest", open_manifest, false},
    {"open a pack", open_pack, false},
    {"play two minutes", play, false},
    {"check the plan", check_plan, false},
    {"check the sound too", check_sound, false},
    {"pack", pack, false},
    {"import", import_anew, false},
    {"import again", import_again, false},
    {"import renamed", import_renamed, false},
    {"import added", import_added, false},
    {"json-c alone", parse_song, true},
    {"open a song", open_song, true},
    {"save", save_song, true},
    {"check", check_song, true},
    {"bake", bake_anew, true},
    {"bake again", bake_again, true},
    {"export MIDI", export_midi, true},
    {"open MIDI", open_midi, true},
    {"import MIDI", import_midi, true},
};

// ---- Measuring

static cost run_apart(void (*job)(void), const char *folder) {
    int ends[2] = {-1, -1};
    require(fflush(stdout) == 0 && pipe(ends) == 0, "making a pipe");
    const pid_t child = fork();
    cost spent = {0};
    if (child == 0) {
        require(chdir(folder) == 0, "entering a folder");
        start = so_far();
        job();
        const cost end = so_far();
        spent = (cost){end.milliseconds - start.milliseconds, end.megabytes - start.megabytes};
        _exit(write(ends[1], &spent, sizeof spent) != sizeof spent);
    }
    require(close(ends[1]) == 0 && read(ends[0], &spent, sizeof spent) == sizeof spent &&
                close(ends[0]) == 0 && waitpid(child, NULL, 0) == child,
            "running a job");
    return spent;
}

// Each round's usual size, large size and ratio.
typedef struct rounds {
    double of[3][MOST_ROUNDS];
} rounds;

static void note_round(rounds *all, size_t round, double usual, double large) {
    all->of[0][round] = usual;
    all->of[1][round] = large;
    all->of[2][round] = large / usual;
}

static void print_medians(rounds *all, size_t count) {
    printf(" %9.1f %9.1f %6.1f", median(all->of[0], count), median(all->of[1], count),
           median(all->of[2], count));
}

// Medians, as the least of a short job catches a shared host's quiet moments, and a long one
// cannot.
static void measure_job(void (*job)(void), const scale_shape shapes[2], const char *folders[2]) {
    rounds times;
    rounds peaks;
    size_t count = 0;
    for (double in_all = 0;
         count < FEWEST_ROUNDS || (count < MOST_ROUNDS && in_all < ROUNDS_MILLISECONDS); count++) {
        cost spent[2];
        for (int32_t i = 0; i < 2; i++) {
            shape = shapes[i];
            spent[i] = run_apart(job, folders[i]);
            in_all += spent[i].milliseconds;
        }
        note_round(&times, count, spent[0].milliseconds, spent[1].milliseconds);
        note_round(&peaks, count, spent[0].megabytes, spent[1].megabytes);
    }
    print_medians(&times, count);
    print_medians(&peaks, count);
    printf("\n");
}

static void compare(const char *only, const char *title, scale_shape usual, scale_shape large) {
    static int count;
    const scale_shape shapes[] = {usual, large};
    const char *folders[2];
    for (int32_t i = 0; i < 2; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d", count++);
        folders[i] = scratch_path(name);
        require(mkdir(folders[i], 0700) == 0, "making a folder");
        shape = shapes[i];
        (void)run_apart(prepare, folders[i]);
    }
    printf("\n%s\n  %-20s %9s %9s %6s %9s %9s %6s\n", title, "", "ms", "large", "ratio", "MB",
           "large", "ratio");
    for (size_t job = 0; job < ATC_COUNT(jobs); job++) {
        if (jobs[job].of_song != (usual.notes > 0) ||
            strncmp(jobs[job].name, only, strlen(only)) != 0) {
            continue;
        }
        printf("  %-20s", jobs[job].name);
        measure_job(jobs[job].run, shapes, folders);
    }
}

int main(int count, char **arguments) {
    const char *only = count > 1 ? arguments[1] : "";
    static const char *const titles[] = {
        [SCALE_NAMED] = "50 sections and 100 rules, against 500 and 1,000",
        [SCALE_ANYWHERE] = "The same, with half of the rules leaving any section",
        [SCALE_PICKUPS] = "The same, with a pickup of its own for each section",
        [SCALE_LEVELS] = "The same, with rules that climb and fall level by level",
        [SCALE_FAMILIES] = "The same, in families, with a MIDI marker, tempo and meter for each",
        [SCALE_REPEATED] = "The same, with half of the rules shadowed",
        [SCALE_BOUNCING] = "The same, and the other half bouncing",
    };
    for (scale_rules rules = SCALE_NAMED; rules <= SCALE_BOUNCING; rules++) {
        compare(only, titles[rules], (scale_shape){50, 1, 0, rules, false},
                (scale_shape){500, 1, 0, rules, false});
    }
    compare(only, "Stems of 16 s, against 160 s", (scale_shape){4, 8, 0, SCALE_NAMED, false},
            (scale_shape){4, 80, 0, SCALE_NAMED, false});
    compare(only, "A song of 30 sections and 3,840 notes, against 300 and 38,400",
            (scale_shape){30, 1, 32, SCALE_NAMED, false},
            (scale_shape){300, 1, 32, SCALE_NAMED, false});
    compare(only, "The same, with as many controllers, ZzFX and audio clips",
            (scale_shape){30, 1, 32, SCALE_NAMED, true},
            (scale_shape){300, 1, 32, SCALE_NAMED, true});
    compare(only, "A song of 4 sections and 4,096 notes, against 4 and 40,960",
            (scale_shape){4, 8, 32, SCALE_NAMED, false},
            (scale_shape){4, 80, 32, SCALE_NAMED, false});
    return 0;
}
