// The kinds of answer that the server gives. Each is MHD_NO, which hangs up, if memory runs out.
#ifndef ATC_EDITOR_RESPONSES_H
#define ATC_EDITOR_RESPONSES_H

#include "attacca/base.h"

#include <microhttpd.h>

struct json_object;

// Takes the response over, which may be null, and adds the headers that every answer has.
enum MHD_Result atc_respond(struct MHD_Connection *connection, unsigned status, const char *type,
                            struct MHD_Response *response);

enum MHD_Result atc_respond_json(struct MHD_Connection *connection, const atc_host *host,
                                 unsigned status, struct json_object *body);

// A failure, shaped like a route's.
enum MHD_Result atc_respond_refusal(struct MHD_Connection *connection, const atc_host *host,
                                    unsigned status, const char *id, const char *message);

// A file of the page's bundle, which ATTACCA_EDITOR_PAGE may name a folder to stand in for.
enum MHD_Result atc_respond_page(struct MHD_Connection *connection, const atc_host *host,
                                 const char *url);

#endif
