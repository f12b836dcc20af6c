#include "audiofile/sndfile_lock.h"

#ifdef ATC_NO_THREADS

void atc_sndfile_lock(void) {
}

void atc_sndfile_unlock(void) {
}

#else

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void atc_sndfile_lock(void) {
    (void)pthread_mutex_lock(&lock);
}

void atc_sndfile_unlock(void) {
    (void)pthread_mutex_unlock(&lock);
}

#endif
