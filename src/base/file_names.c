#include "base/file_names.h"

#include <string.h>

#define ALL_NUMBERS (~(Numbers)0)
#define LAST_NUMBER ((Numbers)1 << 63)

/* A number, or the text between two. */
typedef struct {
    const char *start;
    size_t length;
    Numbers number; /* 0 for text */
    Numbers next_number;
} Piece;

static bool take_piece(Piece *piece) {
    static const char digits[] = "0123456789*";
    piece->start += piece->length;
    piece->length = strspn(piece->start, digits);
    bool is_number = piece->length && strncmp(piece->start, "***", 3) != 0; /* a hidden secret */
    piece->number = is_number ? piece->next_number : 0;
    if (!piece->length)
        piece->length = strcspn(piece->start, digits);
    if (is_number && piece->next_number != LAST_NUMBER)
        piece->next_number <<= 1;
    return piece->length;
}

static Piece before_first(const char *name) { return (Piece){name, 0, 0, 1}; }

static Numbers stars_in(const char *name) {
    Numbers stars = 0;
    for (Piece piece = before_first(name); take_piece(&piece);)
        stars |= memchr(piece.start, '*', piece.length) ? piece.number : 0;
    return stars;
}

typedef struct {
    char text[FILE_NAME_BYTES];
} Pattern;

static Pattern with_stars(const char *name, Numbers stars) {
    Pattern pattern;
    char *end = pattern.text;
    for (Piece piece = before_first(name); take_piece(&piece);) {
        size_t room = (size_t)(pattern.text + sizeof pattern.text - 1 - end);
        size_t length = piece.number & stars ? 1 : piece.length;
        end = mempcpy(end, piece.number & stars ? "*" : piece.start, length < room ? length : room);
    }
    *end = '\0';
    return pattern;
}

/* FNV-1a. Among a thousand names, 64 bits leave no real chance of two alike. */
static uint64_t hash_of(const char *text, const char *end) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *text && text != end; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    return hash;
}

static uint64_t hash_with_stars(const char *name, Numbers stars) {
    return hash_of(with_stars(name, stars).text, NULL);
}

uint64_t file_name_family(const char *name) { return hash_with_stars(name, ALL_NUMBERS); }

static uint32_t directory_of(const char *name) {
    Pattern pattern = with_stars(name, ALL_NUMBERS);
    const char *slash = strrchr(pattern.text, '/');
    return (uint32_t)hash_of(pattern.text, slash ? slash : pattern.text);
}

void file_name_widen(char pattern[FILE_NAME_BYTES], const char *name) {
    Numbers stars = 0;
    Piece other = before_first(name);
    for (Piece piece = before_first(pattern); take_piece(&piece);)
        if (take_piece(&other) &&
            (piece.length != other.length || memcmp(piece.start, other.start, piece.length) != 0))
            stars |= piece.number;
    Pattern wider = with_stars(pattern, stars);
    memcpy(pattern, wider.text, strlen(wider.text) + 1);
}

/* All of a family have their stars in the same places. */
static const FileName *find_in_family(const FileNames *list, const char *name) {
    uint64_t family = file_name_family(name), hash = 0;
    for (const FileName *each = list->names; each < list->names + list->count; each++) {
        if (each->family != family)
            continue;
        hash = hash ? hash : hash_with_stars(name, each->stars);
        if (each->hash == hash)
            return each;
    }
    return NULL;
}

static Pattern rest_of_directory(const char *name) {
    const char *slash = strrchr(name, '/');
    size_t length = slash ? (size_t)(slash + 1 - name) : 0;
    Pattern rest;
    char *end = mempcpy(rest.text, name, length + sizeof OTHER_FILES <= sizeof rest ? length : 0);
    memcpy(end, OTHER_FILES, sizeof OTHER_FILES);
    return rest;
}

const FileName *file_names_find(const FileNames *list, const char *name) {
    const FileName *found = find_in_family(list, name);
    found = found ? found : find_in_family(list, rest_of_directory(name).text);
    return found ? found : find_in_family(list, OTHER_FILES);
}

/* With the name that is being added. */
typedef struct {
    const char *names[MOST_IN_FAMILY + 1];
    size_t count;
    Numbers stars;
} Family;

static Family family_with(const FileNames *list, const char *name) {
    Family family = {{name}, 1, stars_in(name)};
    uint64_t wanted = file_name_family(name);
    for (const FileName *each = list->names; each < list->names + list->count; each++)
        if (each->family == wanted && family.count < LENGTH(family.names)) {
            family.names[family.count++] = each->text;
            family.stars |= each->stars;
        }
    return family;
}

static size_t count_distinct(const Family *family, Numbers stars) {
    uint64_t hashes[LENGTH(family->names)];
    size_t distinct = 0;
    for (size_t i = 0; i < family->count; i++) {
        hashes[distinct] = hash_with_stars(family->names[i], stars);
        size_t first = 0;
        while (hashes[first] != hashes[distinct])
            first++;
        distinct += first == distinct;
    }
    return distinct;
}

static Numbers most_varied_number(const Family *family) {
    Numbers chosen = 0;
    size_t most = 0;
    for (Piece piece = before_first(family->names[0]); take_piece(&piece);) {
        size_t values = piece.number & ~family->stars ? count_distinct(family, ~piece.number) : 0;
        if (values && values >= most) {
            most = values;
            chosen = piece.number;
        }
    }
    return chosen ? chosen : ALL_NUMBERS;
}

/* Fails if an entry before `at` has the pattern, or if it cannot be kept. */
static bool place_pattern(FileNames *list, size_t at, const char *name, Numbers stars) {
    Pattern pattern = with_stars(name, stars);
    FileName entry = {.directory = directory_of(name),
                      .hash = hash_of(pattern.text, NULL),
                      .family = file_name_family(name),
                      .stars = stars};
    for (size_t i = 0; i < at; i++)
        if (list->names[i].hash == entry.hash)
            return false;
    entry.text = list->keep(list->owner, pattern.text, &entry.id);
    if (entry.text)
        list->names[at] = entry;
    return entry.text;
}

/* The entries stay in order, so a list that is added to an empty one comes out the same. */
static void fold_family(FileNames *list, uint64_t family, Numbers stars) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        FileName entry = list->names[i];
        if (entry.family != family || entry.stars == stars)
            list->names[kept++] = entry;
        else
            kept += place_pattern(list, kept, entry.text, stars);
    }
    list->count = kept;
}

static const FileName *add_to_family(FileNames *list, const char *name, size_t most_names) {
    Family family = family_with(list, name);
    size_t most = list->count < most_names ? MOST_IN_FAMILY : family.count - 1;
    if (!most)
        return NULL;
    while (family.count > most && count_distinct(&family, family.stars) > most)
        family.stars |= most_varied_number(&family);
    fold_family(list, file_name_family(name), family.stars);
    list->count += place_pattern(list, list->count, name, family.stars);
    return find_in_family(list, name);
}

static const FileName *find_or_add(FileNames *list, const char *name, size_t most_names) {
    const FileName *found = find_in_family(list, name);
    return found ? found : add_to_family(list, name, most_names);
}

static bool would_crowd_directory(const FileNames *list, const char *name) {
    uint32_t directory = directory_of(name);
    uint64_t family = file_name_family(name);
    size_t count = 0;
    for (const FileName *each = list->names; each < list->names + list->count; each++) {
        if (each->family == family)
            return false;
        count += each->directory == directory;
    }
    return count >= MOST_IN_DIRECTORY;
}

const FileName *file_names_add(FileNames *list, const char *name) {
    const FileName *found = would_crowd_directory(list, name)
                                ? find_or_add(list, rest_of_directory(name).text, MOST_FILE_NAMES)
                                : find_or_add(list, name, MOST_FILE_NAMES);
    return found ? found : find_or_add(list, OTHER_FILES, MOST_FILE_NAMES + 1);
}
