// The stems' folder, which one bake at a time holds.
#ifndef ATC_BAKE_FOLDER_H
#define ATC_BAKE_FOLDER_H

#include "bake/job.h"

// Creates it if need be, and waits for any other bake to leave it. A cancel is a failure.
atc_status atc_bake_enter_folder(atc_bake_job *job, int *lock, bool *cancelled);

// Removes it if it is empty.
void atc_bake_leave_folder(const atc_bake_job *job, int lock);

// True if the file is gone, whether or not it was there.
bool atc_bake_delete(const atc_bake_job *job, const char *name);

#endif
