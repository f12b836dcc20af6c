// A walk in D minor, an ambush, and a homecoming in D major.
#include "score.h"

// clang-format off
const demo_stem demo_stems[] = {
    // Dm9, Bbmaj7, C
    {"intro.strings", 2, 0, 0.3F, {
        {DEMO_STRINGS, 0.03, 0, 0, 1, "D3+A3+E4+F4:4 | Bb2+F3+D4+A4:2 C3+G3+E4+G4"}}},
    {"intro.harp", 2, 0, 0.3F, {
        {DEMO_HARP, 0.08, -0.3, 0, 1, "D3!:0.5 A3 D4 E4 F4 A4 D5:1 | Bb3!:0.5 F4 A4 D5 C4! G4 C5 E5"}}},

    // Dm, Bb, F, C
    {"explore.strings", 4, 0, 0.25F, {
        {DEMO_STRINGS, 0.03, 0, 0, 1, "A3+D4+F4:4 | Bb3+D4+F4 | A3+C4+F4 | G3+C4+E4"},
        {DEMO_BASS, 0.1, 0, 0, 1,
         "D2:2.5 A2:0.5 D2:1 | Bb1:2.5 F2:0.5 Bb1:1 | F2:2.5 C2:0.5 F2:1 | C2:2.5 G2:0.5 C2 E2"}}},
    {"explore.harp", 4, 0, 0.3F, {
        {DEMO_HARP, 0.07, -0.35, 0, 1,
         "D4!:0.5 A4 D5 F5! E5 D5 A4! F4 | Bb3! F4 Bb4 D5! F5 D5 Bb4! F4 |"
         "F4! A4 C5 F5! G5 F5 C5! A4 | C4! G4 C5 E5! G5 E5 C5! G4"}}},
    {"explore.melody", 4, 0, 0.3F, {
        {DEMO_FLUTE, 0.14, 0.2, 0, 1,
         "A4:1 D5:1.5 E5:0.5 F5:1 | F5:1.5 G5:0.5 F5 E5 D5:1 |"
         "C5:1 F5:1.5 G5:0.5 A5:1 | G5:1.5 F5:0.5 E5:1.5 -:0.5"}}},
    {"explore.drums", 4, 0, 0.1F, {
        {DEMO_DRUM, 0.24, 0, 0, 2, "A1!:1.5 D3:1 A1:0.5 A2:1 | A1!:1.5 D3:1 A1:0.5 A2 A2"},
        {DEMO_SHAKER, 0.03, 0.45, 0, 16, "C4:0.5 C4!:0.25 C4"}}},

    // Dm, C, Bb, A
    {"combat.strings", 4, 2, 0.15F, {
        {DEMO_STRINGS, 0.032, 0, 0, 1, "D4+F4+A4:4 | C4+E4+G4 | Bb3+D4+F4 | A3+D4+E4:2 A3+C#4+E4"},
        {DEMO_BASS, 0.12, 0, 0, 1,
         "D2!:0.4 -:0.1 D2:0.4 -:0.1 D3:0.5 D2! D2 D3 D2! A2 | C2! C3 C2 C2! G2 C3 C2! G2 |"
         "Bb1! Bb2 Bb1 Bb1! F2 Bb2 Bb1! F2 | A1! A2 A1 A1! E2 A2 A1! C#2"}}},
    {"combat.harp", 4, 2, 0.2F, {
        {DEMO_HARP, 0.06, -0.45, 0, 2, "D5!:0.25 A4 F4 D5! A4 F4 E5! A4"},
        {DEMO_HARP, 0.06, -0.45, 4, 2, "C5!:0.25 G4 E4 C5! G4 E4 D5! G4"},
        {DEMO_HARP, 0.06, -0.45, 8, 2, "D5!:0.25 Bb4 F4 D5! Bb4 F4 F5! Bb4"},
        {DEMO_HARP, 0.06, -0.45, 12, 1, "E5!:0.25 A4 E4 D5! A4 E4 E5! A4 C#5! A4 E4 C#5! A4 E5 G5! E5"}}},
    {"combat.melody", 4, 2, 0.25F, {
        {DEMO_HORN, 0.1, 0.2, -1, 1,
         "A4:0.5 C5 | D5!:1.5 A4:0.5 D5 E5 F5:1 | E5!:1.5 C5:0.5 G4:1 C5:0.5 E5 |"
         "F5!:1.5 D5:0.5 Bb4 D5 F5 G5 | A5!:1.5 E5:0.5 C#5:1 A4:0.5 C#5"},
        {DEMO_HORN, 0.05, -0.15, 0, 1, "F4:3 A4:1 | G4:2 E4 | D4:3 F4:1 | E4:2 A3"}}},
    {"combat.drums", 4, 2, 0.1F, {
        {DEMO_DRUM, 0.23, 0.15, -2, 1, "D3!:0.25 D3 D3 A2! A2 A2 F2! F2"},
        {DEMO_DRUM, 0.3, 0, 0, 4, "A1!:1.5 A1:0.5 A1!:0.75 A1:1.25"},
        {DEMO_SNARE, 0.22, -0.1, 1, 1, "G3!:2 G3! | G3! G3!:1.75 G3:0.25 | G3!:2 G3! | G3!:1.5 G3:0.5 G3!:0.25 G3 G3 G3!"},
        {DEMO_SHAKER, 0.035, 0.45, 0, 16, "C4!:0.25 C4 C4! C4"},
        {DEMO_CYMBAL, 0.07, -0.4, 0, 1, "C4:4"}}},

    // Gm, A7
    {"retreat.strings", 1, 0, 0.3F, {
        {DEMO_STRINGS, 0.032, 0, 0, 1, "Bb3+D4+G4:2 A3+C#4+G4"},
        {DEMO_BASS, 0.1, 0, 0, 1, "G1:2 A1"}}},
    {"retreat.harp", 1, 0, 0.3F, {
        {DEMO_HARP, 0.06, -0.35, 0, 1, "G5!:0.25 D5 Bb4 G4 D5! Bb4 G4 D4 A3!:0.5 E4 G4 C#5"}}},
    {"retreat.melody", 1, 0, 0.3F, {
        {DEMO_HORN, 0.1, 0.2, 0, 1, "D5!:1.5 Bb4:0.5 A4:1.5"}}},
    {"retreat.drums", 1, 0, 0.15F, {
        {DEMO_DRUM, 0.3, 0, 0, 1, "A1!:2 A1"},
        {DEMO_CYMBAL, 0.07, 0.4, 0, 1, "C4:4"}}},

    // Bb, C, D
    {"outro.strings", 3, 0, 0.3F, {
        {DEMO_STRINGS, 0.032, 0, 0, 1, "Bb3+D4+F4:4 | C4+E4+G4 | A3+D4+F#4+A4"},
        {DEMO_BASS, 0.1, 0, 0, 1, "Bb1:4 | C2 | D2:3.5"}}},
    {"outro.harp", 3, 0, 0.35F, {
        {DEMO_HARP, 0.07, -0.35, 0, 1,
         "Bb3!:0.5 F4 Bb4 D5! F5 D5 Bb4! F4 | C4! G4 C5 E5! G5 E5 C5! G4 |"
         "D3!:0.25 A3 D4 F#4 A4 D5 F#5 A5 D6!:2"}}},
    {"outro.melody", 3, 0, 0.35F, {
        {DEMO_FLUTE, 0.14, 0.2, 0, 1, "D5:1 F5:1.5 G5:0.5 F5:1 | E5:1 G5:1.5 F5:0.5 E5:1 | F#5:3.5"},
        {DEMO_BELL, 0.05, 0.4, 10, 1, "D6+A6:2"}}},

    // Notes that suit every chord of the walk.
    {"treasure.melody", 1, 1, 0.35F, {
        {DEMO_BELL, 0.09, 0.1, -1, 1, "D5:0.25 G5 A5 C6 | D6+A6!:0.75 A5:0.25 D6:1"}}},

    {0},
};
// clang-format on
