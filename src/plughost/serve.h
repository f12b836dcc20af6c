// The process that a plugin runs in.
#ifndef ATC_PLUGHOST_SERVE_H
#define ATC_PLUGHOST_SERVE_H

// Answers the program that started this one, and ends with it. Returns only if there is none.
void atc_plughost_serve(void);

#endif
