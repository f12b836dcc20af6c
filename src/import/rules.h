// Writes the `state` parameter and the rules that lead from one family of sections to another.
#ifndef ATC_IMPORT_RULES_H
#define ATC_IMPORT_RULES_H

#include "import/job.h"

// Adds to both lists. Returns the section to start with: the first of those that belong with
// `opening`.
const atc_import_section *atc_import_add_rules(const atc_import_section *opening,
                                               atc_job_list *parameters, atc_job_list *rules);

#endif
