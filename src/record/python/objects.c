#include "record/python/objects.h"

/* A program that names PyCode_Type has its own copy, so the library's symbol would not do.
 * A script may call a class "code" too, but then the name is not in the interpreter's file. */
uintptr_t type_if_code(Memory *memory, uintptr_t object) {
    static uintptr_t known;
    uintptr_t type = word_at(memory, object + python.layout.object.type);
    if (!type || type == __atomic_load_n(&known, __ATOMIC_RELAXED))
        return type;
    char name[sizeof "code"];
    uintptr_t at = 0;
    peek(&at, type + python.layout.object.type_name, sizeof at);
    if (!object_spans(python.module, at) || peek(name, at, sizeof name) != sizeof name ||
        memcmp(name, "code", sizeof name) != 0)
        return 0;
    __atomic_store_n(&known, type, __ATOMIC_RELAXED);
    return type;
}

enum { LONGEST_ENCODING = 4 };

/* Python keeps the bytes of a file's name that are not UTF-8 as surrogates. */
static char *put_letter(char *out, uint32_t letter) {
    enum { FIRST_RAW_BYTE = 0xdc80, LAST_RAW_BYTE = 0xdcff };
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    bool is_byte = letter < 0x80 || (letter >= FIRST_RAW_BYTE && letter <= LAST_RAW_BYTE);
    int more = is_byte ? 0 : letter < 0x800 ? 1 : letter < 0x10000 ? 2 : 3;
    *out++ = (char)(leads[more] | letter >> 6 * more);
    while (more--)
        *out++ = (char)(0x80 | (letter >> 6 * more & 0x3f));
    return out;
}

bool read_string(Memory *memory, uintptr_t object, char *text, size_t size) {
    enum { WIDTH = 7, COMPACT = 8, ASCII = 16 };
    const PythonLayout *layout = &python.layout;
    uintptr_t length = word_at(memory, object + layout->string.length);
    uint32_t state;
    if (!memory_read(memory, &state, object + layout->string.state, sizeof state))
        return false;
    state >>= layout->string_kind_bit;
    size_t width = state & WIDTH;
    if (width != 1 && width != 2 && width != 4)
        return false;
    uintptr_t data = !(state & COMPACT) ? word_at(memory, object + layout->string.data)
                     : state & ASCII    ? object + layout->string.ascii_data
                                        : object + layout->string.data;
    char *out = text;
    for (uintptr_t i = 0; i < length && out + LONGEST_ENCODING < text + size; i++) {
        uint32_t letter = 0; /* both processors put the lowest byte first */
        if (!memory_read(memory, &letter, data + i * width, width))
            return false;
        out = put_letter(out, letter);
    }
    *out = '\0';
    return true;
}
