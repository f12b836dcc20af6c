// Silences standard error for a while: drivers print a page about each device that they do not
// find.
#ifndef ATC_DEVICE_HUSH_H
#define ATC_DEVICE_HUSH_H

// Returns what atc_unhush needs to bring it back.
int atc_hush(void);
void atc_unhush(int messages);

#endif
