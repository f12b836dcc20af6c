// Brings a manifest up to date without undoing what was done to it by hand.
#ifndef ATC_IMPORT_MERGE_H
#define ATC_IMPORT_MERGE_H

#include "import/tree.h"

typedef struct atc_versions {
    atc_node *base;   // what the last import made of the folder
    atc_node *edited; // the manifest as it stands
    atc_node *fresh;  // what this import makes of the folder
} atc_versions;

// Makes the paths in a manifest compare equal to the import's wherever they name the same file.
void atc_import_recognize(atc_import_job *job, atc_node *edited);

// Gives all three the names that `edited` has for sections, layers and parameters, and the paths
// that `fresh` has for revised files.
void atc_import_align(atc_import_job *job, atc_versions versions);

// For a manifest with no record. Cuts `base`, a copy of `fresh`, down to the stems that `edited`
// knows of, so that only new files count as changes.
void atc_import_adopt(atc_import_job *job, atc_versions versions);

// Applies to `edited` what changed from `base` to `fresh`, and lists it in the result.
void atc_import_merge(atc_import_job *job, atc_versions versions);

void atc_import_note(atc_import_job *job, atc_import_action action, const char *place,
                     const atc_node *before, const atc_node *after);

// Parts of aligning. The first renames the sections and layers of `root` alone.
void atc_import_follow_names(atc_import_job *job, atc_node *root, const atc_node *edited);
void atc_import_follow_parameters(atc_import_job *job, atc_versions versions);

#endif
