#include "record/python/codes.h"

#include "base/containers.h"
#include "record/python/objects.h"

enum { MAP_BITS = 13, BUCKET_BITS = 11 };

/* An entry has a check of the address in its upper half, and a function in the lower. */
static uint64_t map[1 << MAP_BITS];
static Ref buckets[1 << BUCKET_BITS];
uint64_t code_deaths;

typedef void Destructor(void *object);
static Destructor *pythons_destructor;

/* Objects of one size lie at even steps, which one multiplication would leave in the check. */
INLINE uint64_t hash_of(uintptr_t code) { return scatter(code ^ code >> 20); }
INLINE uint64_t *entry_of(uintptr_t code) { return &map[hash_of(code) >> (64 - MAP_BITS)]; }
INLINE uint64_t check_of(uintptr_t code) { return hash_of(code) << MAP_BITS >> 32; }

Ref code_remembered(uintptr_t code) {
    uint64_t entry = __atomic_load_n(entry_of(code), __ATOMIC_SEQ_CST);
    return entry >> 32 == check_of(code) ? (Ref)entry : 0;
}

static void forget(uintptr_t code) {
    if (code_remembered(code))
        __atomic_store_n(entry_of(code), 0, __ATOMIC_SEQ_CST);
}

/* A death meanwhile either finds the entry, or has been counted by the time that it is made. */
void code_remember(uintptr_t code, Ref function, uint64_t freed) {
    if (!__atomic_load_n(&pythons_destructor, __ATOMIC_ACQUIRE))
        return;
    __atomic_store_n(entry_of(code), check_of(code) << 32 | function, __ATOMIC_SEQ_CST);
    if (codes_freed() != freed)
        forget(code);
}

static void destroy_code(void *code) {
    __atomic_add_fetch(&code_deaths, 1, __ATOMIC_SEQ_CST);
    forget((uintptr_t)code);
    __atomic_load_n(&pythons_destructor, __ATOMIC_ACQUIRE)(code);
}

/* Code that was freed just before is not counted, so the start counts as a death. */
static void watch_for_deaths(uintptr_t type) {
    Destructor **slot = (Destructor **)(type + python.layout.object.type_destructor), *none = NULL;
    if (__atomic_load_n(&pythons_destructor, __ATOMIC_ACQUIRE) ||
        !__atomic_compare_exchange_n(&pythons_destructor, &none,
                                     __atomic_load_n(slot, __ATOMIC_RELAXED), false,
                                     __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        return;
    __atomic_store_n(slot, destroy_code, __ATOMIC_SEQ_CST);
    __atomic_add_fetch(&code_deaths, 1, __ATOMIC_SEQ_CST);
}

typedef struct {
    const char *name, *file;
    int32_t first_line;
    uintptr_t table, table_bytes;
    uint64_t hash;
} Code;

static uint64_t hash_on(uint64_t hash, const void *data, size_t bytes) {
    return scatter(hash ^ hash >> 32) + hash_bytes(data, bytes);
}

static bool hash_code(Memory *memory, Code *code) {
    uint8_t part[256];
    uint64_t hash = hash_on((uint64_t)code->first_line, code->name, strlen(code->name));
    hash = hash_on(hash, code->file, strlen(code->file));
    for (size_t at = 0, bytes; at < code->table_bytes; at += bytes) {
        bytes = code->table_bytes - at < sizeof part ? code->table_bytes - at : sizeof part;
        if (!memory_read(memory, part, code->table + at, bytes))
            return false;
        hash = hash_on(hash, part, bytes);
    }
    code->hash = hash;
    return true;
}

static bool describe_code(Memory *memory, uintptr_t object, CodeNames *names, Code *code) {
    enum { LONGEST_TABLE = 1 << 28 };
    const PythonLayout *layout = &python.layout;
    uintptr_t name = word_at(memory, object + layout->code.name),
              file = word_at(memory, object + layout->code.file),
              lines = word_at(memory, object + layout->code.lines);
    *code = (Code){names->name, names->file, .table = lines + layout->bytes.data};
    return memory_read(memory, &code->first_line, object + layout->code.first_line,
                       sizeof code->first_line) &&
           read_string(memory, name, names->name, sizeof names->name) &&
           read_string(memory, file, names->file, sizeof names->file) &&
           memory_read(memory, &code->table_bytes, lines + layout->bytes.length,
                       sizeof code->table_bytes) &&
           code->table_bytes <= LONGEST_TABLE && hash_code(memory, code);
}

/* From 3.13 on, a frame in a file called __init__ checks what a constructor returns. */
static bool is_machinery(const char *file) {
    static const char importer[] = "<frozen importlib.";
    return !strncmp(file, importer, sizeof importer - 1) || !strcmp(file, "__init__");
}

static uint32_t line_in(const ScriptFunction *function, int32_t offset) {
    return line_of_instruction((LineTable){python.layout.line_format, function->first_line,
                                           function->table,
                                           function->table + function->table_bytes},
                               offset);
}

/* The instructions that set a frame up come first, and have its first line or none. */
static uint32_t find_body(const ScriptFunction *function) {
    enum { LONGEST_SETUP_BYTES = 64, WORD_BYTES = 2 };
    uint32_t line = 0;
    for (int32_t at = 0; at < LONGEST_SETUP_BYTES && (int32_t)line <= function->first_line;
         at += WORD_BYTES)
        line = line_in(function, at);
    return line;
}

static ScriptFunction *add_function(Memory *memory, const Code *code, Need need) {
    size_t name_bytes = strlen(code->name) + 1, file_bytes = strlen(code->file) + 1;
    size_t name_at = offsetof(ScriptFunction, table) + code->table_bytes;
    ScriptFunction head = {{.name_at = (uint32_t)name_at, (uint32_t)(name_at + name_bytes)},
                           code->hash,
                           .first_line = code->first_line,
                           .table_bytes = (uint32_t)code->table_bytes,
                           is_machinery(code->file)};
    ScriptFunction *added =
        store_add(RECORD_SCRIPT_FUNCTION, &head, offsetof(ScriptFunction, table),
                  head.shown.file_at + file_bytes, need);
    if (!added ||
        (code->table_bytes && !memory_read(memory, added->table, code->table, code->table_bytes)))
        return NULL;
    added->body_line = find_body(added);
    memcpy((char *)added + head.shown.name_at, code->name, name_bytes);
    memcpy((char *)added + head.shown.file_at, code->file, file_bytes);
    return added;
}

/* Code that is compiled again and again takes one record. */
static Ref intern_function(Memory *memory, const Code *code, Need need) {
    Ref *bucket = &buckets[scatter(code->hash) >> (64 - BUCKET_BITS)];
    for (Ref each = list_head(bucket); each;) {
        const ScriptFunction *known = record_at(each);
        if (known->hash == code->hash)
            return each;
        each = known->next;
    }
    ScriptFunction *added = add_function(memory, code, need);
    return added ? list_push(bucket, added, &added->next) : 0;
}

bool code_read(Memory *memory, uintptr_t object, CodeNames *scratch, Need need, Ref *function) {
    uintptr_t type = type_if_code(memory, object);
    Code code;
    if (!type || !describe_code(memory, object, scratch, &code))
        return false;
    watch_for_deaths(type);
    *function = intern_function(memory, &code, need);
    return true;
}

Ref function_of_no_script(void) {
    return intern_function(NULL, &(Code){"(Python itself)", "<python>", .hash = 1}, DETAIL);
}

/* A caller stays at one instruction for many samples. */
uint32_t function_line(Ref function, int32_t offset) {
    ScriptFunction *known = record_at(function);
    uint64_t latest = __atomic_load_n(&known->latest_line, __ATOMIC_RELAXED);
    if (latest && latest >> 32 == (uint32_t)offset)
        return (uint32_t)latest;
    uint32_t line = line_in(known, offset);
    __atomic_store_n(&known->latest_line, (uint64_t)offset << 32 | line, __ATOMIC_RELAXED);
    return line;
}

ImageFrame function_frame(Ref function, uint32_t line) {
    uint32_t body = ((const ScriptFunction *)record_at(function))->body_line;
    return (ImageFrame){line, function, line > body ? line - body + 1 : 1};
}
