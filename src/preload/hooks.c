#include "preload/hooks.h"

#include "preload/entries.h"
#include "preload/lookup.h"

#include <string.h>

#define AS_SYMBOLS(name, library, symbol) {#symbol, SIGN_OF_##library},
static const struct { const char *name, *sign; } symbols[HOOK_COUNT] = {HOOKS(AS_SYMBOLS)};

/* Libraries of local scope may each have their own definition, so their calls share no slot. */
typedef struct {
    Extent callers;
    HookId hook;
    unsigned generation;
    void *target;
} LocalTarget;

static unsigned generation;
static void *global_definitions[HOOK_COUNT];

static int do_nothing(void) { return 0; }

static bool is_known(HookId hook, void *definition) {
    void *sign = lookup_from(definition, symbols[hook].sign);
    return sign && same_object(sign, definition);
}

static void *target_for(HookId hook, void *definition) {
    const Backend *backend = is_known(hook, definition) ? load_backend() : NULL;
    return backend ? backend->adopt(hook, definition) : definition;
}

void *hook_resolve(HookId hook, void *caller) {
    static _Thread_local LocalTarget recent[16];
    static _Thread_local size_t next;
    unsigned now = __atomic_load_n(&generation, __ATOMIC_ACQUIRE);
    for (const LocalTarget *each = recent; each < recent + LENGTH(recent); each++)
        if (each->hook == hook && each->generation == now && extent_holds(each->callers, caller))
            return each->target;
    void *definition = lookup_next(symbols[hook].name);
    global_definitions[hook] = definition;
    if (definition)
        return set_slot(ENTRY_HOOKS + hook, target_for(hook, definition));
    definition = lookup_from(caller, symbols[hook].name);
    /* After a tail call, the return address is not in the library that made it. */
    if (!definition)
        definition = lookup_anywhere(symbols[hook].name);
    if (!definition)
        return (void *)do_nothing;
    LocalTarget found = {segment_around(caller), hook, now, target_for(hook, definition)};
    recent[next++ % LENGTH(recent)] = found;
    return found.target;
}

void *mark_resolve(void) {
    const Backend *backend = load_backend();
    return set_slot(ENTRY_MARK, backend ? (void *)backend->mark : (void *)do_nothing);
}

void hooks_forget(void) {
    __atomic_add_fetch(&generation, 1, __ATOMIC_RELEASE);
    for (size_t entry = ENTRY_HOOKS; entry <= ENTRY_MARK; entry++)
        set_slot(entry, (void *)entry_unbound);
}

void hooks_forget_unloaded(void) {
    static uint64_t seen;
    uint64_t unloads = lookup_unloads();
    if (__atomic_exchange_n(&seen, unloads, __ATOMIC_RELAXED) == unloads)
        return;
    __atomic_add_fetch(&generation, 1, __ATOMIC_RELEASE);
    for (HookId hook = 0; hook < HOOK_COUNT; hook++)
        if (global_definitions[hook] && !segment_around(global_definitions[hook]).bytes)
            set_slot(ENTRY_HOOKS + hook, (void *)entry_unbound);
}

HookId hook_named(const char *name) {
    HookId hook = 0;
    while (hook < HOOK_COUNT &&
           !(starts_with(symbols[hook].name, name) && starts_with(name, symbols[hook].name)))
        hook++;
    return hook;
}

bool hook_stands_in(HookId hook, void *caller) {
    void *global = lookup_next(symbols[hook].name);
    return global ? is_known(hook, global) : lookup_from(caller, symbols[hook].name) != NULL;
}
