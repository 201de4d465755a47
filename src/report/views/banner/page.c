#include "report/views/banner/page.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { GAP = 2, NARROWEST_TEXT = 8 };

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
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        out_of_memory();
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

Grid grid_new(const char *headings) {
    Grid grid = {0};
    for (const char *heading = headings;; heading++) {
        grid.is_text[grid.column_count] = *heading == '<' || *heading == '>';
        grid.shortening[grid.column_count] = *heading == '>' ? KEEP_END : KEEP_START;
        heading += grid.is_text[grid.column_count++];
        size_t length = strcspn(heading, "|");
        char *copy = format_text("%.*s", (int)length, heading);
        *VEC_ADD(grid.cells) = copy;
        heading += length;
        if (!*heading)
            return grid;
    }
}

void grid_add(Grid *grid, const char *const *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *copy = format_text("%s", cells[i]);
        *VEC_ADD(grid->cells) = copy;
    }
}

/* Takes from the widest column of text until the table fits. */
static void fit_columns(const Grid *grid, size_t *widths) {
    size_t total = GAP * (grid->column_count - 1);
    for (size_t i = 0; i < grid->cells.count; i++) {
        size_t width = text_width(grid->cells.items[i]), *column = &widths[i % grid->column_count];
        width = width < PAGE_WIDTH ? width : PAGE_WIDTH;
        total += width > *column ? width - *column : 0;
        *column = width > *column ? width : *column;
    }
    for (; total > PAGE_WIDTH; total--) {
        size_t widest = 0, most = 0;
        for (size_t i = 0; i < grid->column_count; i++) {
            bool spare = grid->is_text[i] && widths[i] > NARROWEST_TEXT;
            if (widths[i] + spare * PAGE_WIDTH > most) {
                most = widths[i] + spare * PAGE_WIDTH;
                widest = i;
            }
        }
        widths[widest]--;
    }
}

static void print_row(const Grid *grid, char *const *cells, const size_t *widths, FILE *out) {
    size_t owed = 0; /* spaces, written only if something follows them */
    for (size_t i = 0; i < grid->column_count; i++) {
        size_t width = text_width(cells[i]), spare = width < widths[i] ? widths[i] - width : 0;
        owed += grid->is_text[i] ? 0 : spare;
        if (width) {
            fprintf(out, "%*s", (int)owed, "");
            owed = widths[i] - spare - put_shortened(out, cells[i], widths[i], grid->shortening[i]);
        }
        owed += GAP + (grid->is_text[i] ? spare : 0);
    }
    fputc('\n', out);
}

void grid_print(Grid *grid, FILE *out, const char *title) {
    if (grid->cells.count > grid->column_count) {
        size_t widths[GRID_MOST_COLUMNS] = {0};
        fit_columns(grid, widths);
        fputc('\n', out);
        if (title)
            page_rule(out, '-', title);
        for (size_t first = 0; first < grid->cells.count; first += grid->column_count)
            print_row(grid, grid->cells.items + first, widths, out);
    }
    VEC_EACH (cell, grid->cells)
        free(*cell);
    free(grid->cells.items);
}
