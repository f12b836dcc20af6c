// One line of a script, turned into a command.
#ifndef ATC_FORMATS_SCRIPT_LINE_H
#define ATC_FORMATS_SCRIPT_LINE_H

#include "base/report.h"
#include "formats/script.h"
#include "formats/words.h"

// `words` holds at least one. Fills in all of the command but its line number.
atc_status atc_script_read_line(const atc_words *words, const atc_music *music, int32_t sample_rate,
                                atc_reporter *reporter, atc_script_command *command);

#endif
