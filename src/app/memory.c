/* When memory runs out, GMP aborts and jansson leaves values out. Neither can tell its caller, so
 * the program ends there, with its earlier files as they were. */
#include <gmp.h>
#include <stdlib.h>

#include "app/cli.h"
#include "app/files/shared_file.h"

static const cli *the_run;

static void *or_end(void *memory)
{
    if (memory)
        return memory;
    fm_abandon_writing();
    fputs("fragmill: out of memory\n", stderr);
    if (the_run->json && !the_run->delivered)
        puts("{\"error\": \"out of memory\", \"status\": \"FM_E_HOST_MEMORY\"}");
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}

static void *allocate(size_t size)
{
    return or_end(malloc(size));
}

static void *reallocate(void *memory, size_t old_size, size_t size)
{
    (void)old_size;
    return or_end(realloc(memory, size));
}

void cli_guard_memory(const cli *run)
{
    the_run = run;
    json_set_alloc_funcs(allocate, free);
    mp_set_memory_functions(allocate, reallocate, NULL);
}
