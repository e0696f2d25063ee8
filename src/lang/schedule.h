/* What the compiler makes: shaders, and the order in which to draw them over a tile. */
#ifndef FM_LANG_SCHEDULE_H
#define FM_LANG_SCHEDULE_H

#include "lang/arena.h"
#include "lang/fault.h"

enum {
    FM_NO_STORE = -1
};

/* What a fragment writes as its status. With four lanes it stands for two rows of threads. */
enum {
    FM_FINISHED,
    FM_STILL_RUNNING, /* or, at the end of a step, the watched output is not zero */
    FM_FAULT_IN_SECOND_ROW,
    FM_FAULT_IN_FIRST_ROW
};

/* The numbers that a diagnosis writes. */
enum {
    FM_FOUND_FAULT, /* from 1, in the schedule's list */
    FM_FOUND_LANE,
    FM_FOUND_REAL,
    FM_FOUND_WHOLES,
    FM_FINDINGS = FM_FOUND_WHOLES + FM_FAULT_VALUES
};

/* A texture of a tile's size that holds numbers between draws. */
typedef struct fm_store {
    int channels;
    bool holds_words;
    int last_stage; /* that uses it */
    int follower;   /* the store that takes its place after each pass of a loop, or FM_NO_STORE */
    int stage;      /* of that loop */
} fm_store;

typedef enum fm_texture_role {
    FM_OWN_TILE,    /* of input `index`: the one that is being drawn */
    FM_WINDOW_TILE, /* of input `index`: number `slot` from the first that is bound */
    FM_STORE,
    FM_OUTPUT
} fm_texture_role;

typedef struct fm_texture_use {
    fm_texture_role role;
    int index, slot;
    const char *sampler;
} fm_texture_use;

/* A uniform of the shader. */
typedef struct fm_draw_uniform {
    const char *name;
    int users;    /* its number among the user's; or -1 */
    double value; /* of ours, unless it is one that is set for each draw */
} fm_draw_uniform;

typedef struct fm_draw {
    const char *shader;
    fm_texture_use *reads, *writes;
    fm_draw_uniform *uniforms;
    int read_count, write_count, uniform_count;
    int size;                    /* in operations */
    double work;                 /* those that a fragment may carry out, with a fetch as many */
    double open_turns;           /* the most iterations of loops whose length depends on data */
    struct fm_ready_draw *ready; /* for the caller's use */
} fm_draw;

typedef struct fm_stage {
    fm_draw *draws;
    int draw_count;

    /* A loop's draws are repeated, each time for up to `turns_per_pass` of its `turns`. Before a
     * pass, `status` says whether any thread needs it, or has gone wrong. */
    bool is_loop, may_end_early;
    int64_t turns;
    int turns_per_pass;
    fm_draw *status; /* NULL if there is nothing to learn */
} fm_stage;

/* Besides those listed, a shader may have these uniforms:
 *   fm_step
 *   fm_first_row     of the tile, in texels
 *   fm_pass          of the loop, from 0
 *   fm_turns         in this pass
 *   fm_window_NAME   the first tile of that input that is bound
 *   fm_key, fm_stride: see random.h */
typedef struct fm_schedule {
    fm_arena memory;
    fm_strategy strategy; /* as it was used */
    fm_stage *stages;
    int stage_count;
    fm_store *stores;
    int store_count;
    int status;                /* the store that the last stage leaves it in, or FM_NO_STORE */
    int findings[FM_FINDINGS]; /* the stores of a diagnosis */
    fm_fault *faults;
    int fault_count;

    int windows[FM_MAX_ARRAYS]; /* the tiles of each input that are bound at once */
    unsigned functions;         /* a bit for each measured function that is called */
    bool draws_random_numbers, has_local_arrays;
    int extended_at;      /* the first use of extended precision, or FM_NOWHERE */
    bool has_hasty_loops; /* that a smaller `turns_per_pass`, or more patience, could save */
} fm_schedule;

#endif
