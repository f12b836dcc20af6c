// Opening a file writes libsndfile's global error state, so every sf_open_virtual, and any
// sf_strerror(NULL) after it, happens under this lock. Open files need none.
#ifndef ATC_AUDIOFILE_SNDFILE_LOCK_H
#define ATC_AUDIOFILE_SNDFILE_LOCK_H

void atc_sndfile_lock(void);
void atc_sndfile_unlock(void);

#endif
