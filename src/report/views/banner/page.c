#include "report/views/banner/page.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void page_rule(FILE *out, char mark, const char *title) {
    size_t used = 0;
    if (*title) {
        used = (size_t)fprintf(out, "%c%c ", mark, mark) + 1;
        used += put_shortened(out, title, PAGE_WIDTH - 2 * used, KEEP_BOTH);
        fputc(' ', out);
    }
    for (; used < PAGE_WIDTH; used++)
        fputc(mark, out);
    fputc('\n', out);
}

static bool ends_with(const char *text, size_t length, const char *end) {
    return length >= strlen(end) && !memcmp(text + length - strlen(end), end, strlen(end));
}

/* Up to the next space at which a line may end: not within "rank 3", "2 ms" or "MPI_Wait (a.c:1)",
 * so that both eyes and grep find them. */
static size_t word_length(const char *text) {
    enum { LONGEST_JOINED = 60 };
    size_t length = strcspn(text, " ");
    while (text[length] && length) {
        size_t next = length + 1 + strcspn(text + length + 1, " ");
        bool joined = text[length + 1] == '(' || isdigit((unsigned char)text[length - 1]) ||
                      ends_with(text, length, "rank") || ends_with(text, length, "ranks");
        if (!joined || next > LONGEST_JOINED)
            break;
        length = next;
    }
    return length;
}

static void put_wrapped(FILE *out, size_t indent, char *text) {
    size_t room = PAGE_WIDTH - indent, used = 0;
    for (char *word = text + strspn(text, " "); *word; word += strspn(word, " ")) {
        size_t length = word_length(word);
        char after = word[length];
        word[length] = '\0';
        if (used && used + 1 + text_width(word) > room) {
            fprintf(out, "\n%*s", (int)indent, "");
            used = 0;
        } else if (used) {
            fputc(' ', out);
            used++;
        }
        used += put_shortened(out, word, room, KEEP_BOTH);
        word += length;
        *word = after;
    }
    fputc('\n', out);
}

void page_paragraph(FILE *out, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    fputs(label, out);
    put_wrapped(out, strlen(label), text);
    free(text);
}

/* How many bytes of `path` fit in `room` columns, ending with a slash if possible. */
static size_t fitting_part(char *path, size_t room) {
    size_t fits = 0, to_slash = 0;
    for (size_t end = 1; path[end - 1] && end <= 4 * room; end++) {
        if ((path[end] & 0xc0) == 0x80 && end - fits < 4)
            continue; /* within a character */
        char after = path[end];
        path[end] = '\0';
        size_t width = text_width(path);
        path[end] = after;
        if (width > room)
            break;
        fits = end;
        to_slash = path[end - 1] == '/' ? end : to_slash;
    }
    return to_slash > 1 ? to_slash : fits;
}

void page_path(FILE *out, const char *label, const char *path) {
    char *copy = format_text("%s", path), *rest = copy;
    bool beside = strlen(label) + text_width(path) <= PAGE_WIDTH;
    fprintf(out, "%.*s%s", (int)(beside ? strlen(label) : strcspn(label, " ")), label,
            beside ? "" : "\n");
    while (text_width(rest) > PAGE_WIDTH) {
        size_t length = fitting_part(rest, PAGE_WIDTH - 1);
        char *part = format_text("%.*s", (int)length, rest);
        put_terminal(out, part);
        fputs("\\\n", out);
        free(part);
        rest += length;
    }
    put_terminal(out, rest);
    fputc('\n', out);
    free(copy);
}

void grid_print(Grid *grid, FILE *out, const char *title) {
    if (grid->cells.count > grid->columns.count) {
        grid->json.out = out;
        grid->width = PAGE_WIDTH;
        fputc('\n', out);
        if (title)
            page_rule(out, '-', title);
    }
    grid_end(grid);
}
