// NOLINTBEGIN(misc-no-recursion): the text has passed json-c, which nests at most 32 deep
#include "import/tree.h"

#include "base/number.h"
#include "formats/json.h"

#include <json-c/json.h>
#include <strings.h>

#define SPACES " \t\r\n\f\v"

enum {
    BRIEF_BYTES = 60
};

// The length of the comment that the text starts with, without a line's end; or 0.
static size_t comment_length(const char *text) {
    if (text[0] != '/') {
        return 0;
    }
    if (text[1] != '*') {
        const size_t length = strcspn(text, "\n");
        return length - (text[length - 1] == '\r');
    }
    const char *end = strstr(text + 2, "*/");
    return end == NULL ? strlen(text) : (size_t)(end + 2 - text);
}

// Of the comments and `spaces` that the text starts with.
static size_t filler_length(const char *text, const char *spaces) {
    size_t length = strspn(text, spaces);
    while (comment_length(text + length) > 0) {
        length += comment_length(text + length);
        length += strspn(text + length, spaces);
    }
    return length;
}

typedef struct tree_parser {
    atc_import_job *job;
    const char *at;
} tree_parser;

static const char *take(tree_parser *parser, size_t length) {
    parser->at += length;
    return length == 0 ? "" : atc_job_copy(parser->job, parser->at - length, length);
}

static const char *take_filler(tree_parser *parser) {
    return take(parser, filler_length(parser->at, SPACES));
}

// Comments that end the line belong to the value before them.
static const char *take_trail(tree_parser *parser) {
    const size_t length = filler_length(parser->at, " \t");
    return take(parser, strchr("\r\n", parser->at[length]) != NULL ? length : 0);
}

// Returns a string's text, or null for any other token.
static const char *take_token(tree_parser *parser, const char **spelling) {
    const char quote = *parser->at;
    if (quote != '"' && quote != '\'') {
        *spelling =
            take(parser, (quote != '\0') + strcspn(parser->at + (quote != '\0'), SPACES ",]}/"));
        return NULL;
    }
    size_t length = 1;
    while (parser->at[length] != '\0' && parser->at[length] != quote) {
        length += parser->at[length] == '\\' && parser->at[length + 1] != '\0' ? 2 : 1;
    }
    char *text = atc_job_copy(parser->job, parser->at + 1, length - 1);
    *spelling = take(parser, length + (parser->at[length] != '\0'));
    if (strchr(text, '\\') != NULL) {
        json_object *decoded = json_tokener_parse(*spelling);
        if (decoded != NULL && strlen(json_object_get_string(decoded)) < length) {
            memcpy(text, json_object_get_string(decoded),
                   strlen(json_object_get_string(decoded)) + 1);
        }
        json_object_put(decoded);
    }
    return text;
}

static atc_node *new_node(atc_import_job *job) {
    atc_node *node = atc_job_allocate(job, 1, sizeof *node);
    node->lead = node->key_spelling = node->colon = node->spelling = "";
    node->before_comma = node->trail = node->closing = "";
    return node;
}

// Last, for a null `before`.
static atc_node *link_in(atc_node *parent, atc_node *before, atc_node *node) {
    node->next = before;
    node->previous = before == NULL ? parent->last : before->previous;
    *(node->previous == NULL ? &parent->first : &node->previous->next) = node;
    *(before == NULL ? &parent->last : &before->previous) = node;
    return node;
}

static void parse_value(tree_parser *parser, atc_node *node, int32_t depth) {
    if ((*parser->at != '{' && *parser->at != '[') || depth > JSON_TOKENER_DEFAULT_DEPTH) {
        node->text = take_token(parser, &node->spelling);
        return;
    }
    node->bracket = *parser->at++;
    for (;;) {
        const char *lead = take_filler(parser);
        if (strchr("]}", *parser->at) != NULL) {
            node->closing = lead;
            parser->at += *parser->at != '\0';
            return;
        }
        atc_node *child = link_in(node, NULL, new_node(parser->job));
        child->lead = lead;
        if (node->bracket == '{') {
            child->key = take_token(parser, &child->key_spelling);
            child->key = child->key == NULL ? "" : child->key;
            size_t length = filler_length(parser->at, SPACES);
            length += parser->at[length] == ':';
            child->colon = take(parser, length + filler_length(parser->at + length, SPACES));
        }
        parse_value(parser, child, depth + 1);
        node->trailing_comma = parser->at[filler_length(parser->at, SPACES)] == ',';
        if (node->trailing_comma) {
            child->before_comma = take_filler(parser);
            parser->at++;
        }
        child->trail = take_trail(parser);
    }
}

atc_status atc_tree_parse(atc_import_job *job, const char *file, const char *text, size_t size,
                          atc_node **root) {
    atc_reporter reporter = {.host = &job->host, .file = file};
    atc_json_document document = {.arena = &job->arena, .reporter = &reporter};
    const atc_status status = atc_json_parse(&document, text, size);
    atc_json_close(&document);
    ATC_TRY(status);
    tree_parser parser = {job, text};
    const size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *root = new_node(job);
    (*root)->lead = take(&parser, mark + filler_length(text + mark, SPACES));
    parse_value(&parser, *root, 0);
    (*root)->trail = take(&parser, strlen(parser.at));
    return ATC_OK;
}

static void put(atc_job_text *out, const char *text) {
    atc_job_append(out, text, strlen(text));
}

// What follows a comment at a line's end must start a new line.
static void put_after(atc_job_text *out, const char *trail, const char *text) {
    put(out, strchr(trail, '/') != NULL && *text != '\r' && *text != '\n' ? "\n" : "");
    put(out, text);
}

static void print_value(atc_job_text *out, const atc_node *node, bool plain) {
    if (node->bracket == 0) {
        put(out, node->spelling);
        return;
    }
    const char *trail = "";
    put(out, node->bracket == '{' ? "{" : "[");
    ATC_EACH(child, node) {
        if (plain) {
            atc_job_print(out, "%s%s%s", child == node->first ? "" : ", ", child->key_spelling,
                          child->key == NULL ? "" : ": ");
            print_value(out, child, true);
            continue;
        }
        put_after(out, trail, child->lead);
        put(out, child->key_spelling);
        put(out, child->colon);
        print_value(out, child, false);
        put(out, child->before_comma);
        put(out, child->next != NULL || node->trailing_comma ? "," : "");
        put(out, trail = child->trail);
    }
    put_after(out, trail, plain ? "" : node->closing);
    put(out, node->bracket == '{' ? "}" : "]");
}

const char *atc_tree_print(atc_import_job *job, const atc_node *root, bool windows_lines) {
    atc_job_text out = {.job = job};
    put(&out, root->lead);
    print_value(&out, root, false);
    put(&out, root->trail);
    if (!windows_lines) {
        return out.text;
    }
    atc_job_text converted = {.job = job};
    for (const char *at = out.text; *at != '\0'; at++) {
        put(&converted, *at == '\n' && (at == out.text || at[-1] != '\r') ? "\r" : "");
        atc_job_append(&converted, at, 1);
    }
    return converted.text;
}

const char *atc_node_brief(atc_import_job *job, const atc_node *node) {
    if (node == NULL) {
        return NULL;
    }
    atc_job_text out = {.job = job};
    print_value(&out, node, true);
    if (out.length <= BRIEF_BYTES || node->bracket == 0) {
        return out.text;
    }
    int length = BRIEF_BYTES - 3;
    while (length > 0 && ((unsigned char)out.text[length] & 0xC0U) == 0x80U) {
        length--;
    }
    return atc_job_format(job, "%.*s...", length, out.text);
}

atc_node *atc_node_get(const atc_node *object, const char *key) {
    atc_node *found = NULL;
    ATC_EACH(child, object) {
        found = atc_same_text(child->key, key) ? child : found;
    }
    return found;
}

const char *atc_node_text(const atc_node *object, const char *key) {
    const atc_node *node = atc_node_get(object, key);
    return node == NULL ? NULL : node->text;
}

double atc_node_number(const atc_node *node) {
    double number = 0;
    return node != NULL && atc_parse_number(node->spelling, &number) ? number : 0;
}

bool atc_node_equal(const atc_node *a, const atc_node *b) {
    if (a == NULL || b == NULL || a->bracket != b->bracket) {
        return a == b;
    }
    if (a->text != NULL || b->text != NULL) {
        return atc_same_text(a->text, b->text);
    }
    if (a->bracket == 0) {
        double x = 0;
        double y = 0;
        return atc_parse_number(a->spelling, &x) && atc_parse_number(b->spelling, &y)
                   ? x == y
                   : strcasecmp(a->spelling, b->spelling) == 0;
    }
    const atc_node *x = a->first;
    const atc_node *y = b->first;
    for (; x != NULL && y != NULL; x = x->next, y = y->next) {
        if (!atc_node_equal(x, a->bracket == '{' ? atc_node_get(b, x->key) : y)) {
            return false;
        }
    }
    return x == y;
}

void atc_node_table_add(atc_node_table *table, atc_key key, atc_node *node) {
    atc_index_add(&table->index, key, table->count);
    table->nodes = atc_job_extend(table->index.job, table->nodes, table->count, sizeof(atc_node *));
    table->nodes[table->count++] = node;
}

atc_node *atc_node_table_find(const atc_node_table *table, const char *text) {
    const int32_t found = text == NULL ? -1 : atc_index_first(&table->index, atc_text_key(text));
    return found < 0 ? NULL : table->nodes[found];
}

atc_node_table atc_node_table_of(atc_import_job *job, const atc_node *list, const char *field) {
    atc_node_table table = {.index.job = job};
    ATC_EACH(item, list) {
        const char *text = atc_node_text(item, field);
        if (text != NULL) {
            atc_node_table_add(&table, atc_text_key(text), item);
        }
    }
    return table;
}

void atc_node_set_text(atc_import_job *job, atc_node *node, const char *text) {
    node->text = text;
    node->spelling = atc_job_quote(job, text);
}

void atc_node_set_key(atc_import_job *job, atc_node *node, const char *key) {
    node->key = key;
    node->key_spelling = atc_job_quote(job, key);
}

static atc_node *copy_of(atc_import_job *job, const atc_node *node) {
    atc_node *copy = new_node(job);
    *copy = *node;
    copy->first = copy->last = NULL;
    ATC_EACH(child, node) {
        (void)link_in(copy, NULL, copy_of(job, child));
    }
    return copy;
}

// The line break and indentation that a lead ends with; or else a space.
static const char *spacing_of(atc_import_job *job, const char *lead) {
    const char *line = strrchr(lead, '\n');
    return line == NULL ? " " : atc_job_copy(job, line, 1 + strspn(line + 1, " \t"));
}

atc_node *atc_node_insert(atc_import_job *job, atc_node *parent, atc_node *before,
                          const atc_node *node) {
    atc_node *copy = link_in(parent, before, copy_of(job, node));
    if (copy->previous != NULL) {
        copy->lead = spacing_of(job, copy->previous->lead);
    } else if (copy->next != NULL && *copy->next->lead == '\0') {
        copy->lead = "";
        copy->next->lead = " ";
    } else if (copy->next != NULL) {
        copy->lead = spacing_of(job, copy->next->lead);
    }
    return copy;
}

static void collect_from(atc_job_text *out, const char *filler, const char *spacing) {
    for (const char *at = strchr(filler, '/'); at != NULL; at = strchr(at, '/')) {
        atc_job_append(out, at, comment_length(at));
        put(out, at[1] != '*' && *spacing != '\n' ? "\n" : spacing);
        at += comment_length(at);
    }
}

// Adds the comments between the node's brackets, each followed by `spacing`.
static void collect_within(atc_job_text *out, const atc_node *node, const char *spacing) {
    ATC_EACH(child, node) {
        collect_from(out, child->lead, spacing);
        collect_from(out, child->colon, spacing);
        collect_within(out, child, spacing);
        collect_from(out, child->before_comma, spacing);
        collect_from(out, child->trail, spacing);
    }
    collect_from(out, node->closing, spacing);
}

void atc_node_replace(atc_import_job *job, atc_node *node, const atc_node *value) {
    atc_job_text lead = {.job = job};
    put(&lead, node->lead);
    collect_within(&lead, node, spacing_of(job, node->lead));
    const atc_node *copy = copy_of(job, value);
    node->lead = lead.text;
    node->bracket = copy->bracket;
    node->text = copy->text;
    node->spelling = copy->spelling;
    node->first = copy->first;
    node->last = copy->last;
    node->closing = copy->closing;
    node->trailing_comma = copy->trailing_comma;
}

void atc_node_remove(atc_import_job *job, atc_node *parent, atc_node *node) {
    atc_node *next = node->next;
    *(node->previous == NULL ? &parent->first : &node->previous->next) = next;
    *(next == NULL ? &parent->last : &next->previous) = node->previous;
    node->next = NULL;
    const char **after = next == NULL ? &parent->closing : &next->lead;
    const char *spacing = spacing_of(job, node->lead);
    atc_job_text comments = {.job = job};
    collect_within(&comments, &(atc_node){.first = node, .closing = ""}, spacing);
    if (comments.text != NULL) {
        // The last comment's own line break stays unless what follows has one.
        const bool breaks = **after == '\n' || **after == '\r';
        comments.length -= breaks && *spacing == '\n' ? strlen(spacing) : 0;
        *after =
            atc_job_format(job, "%s%.*s%s", spacing, (int)comments.length, comments.text, *after);
    } else if (node->previous == NULL && strcmp(*after, " ") == 0) {
        *after = node->lead;
    }
}
// NOLINTEND(misc-no-recursion)
