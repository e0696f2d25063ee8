/* Checkpoints hold these words and are compared by them, so a change here is a new format. */
#include <string.h>
#include <zlib.h>

#include "io/nbody/bodies.h"

static uLong pattern_of(const fm_nbody_desc *desc)
{
    uLong pattern = 0;
    for (size_t i = 0; i < desc->count; i++) {
        uint64_t words[FM_BODY_NUMBERS];
        Bytef bytes[sizeof words];
        memcpy(words, &desc->bodies[i], sizeof words);
        for (size_t j = 0; j < sizeof bytes; j++)
            bytes[j] = (Bytef)(words[j / 8] >> j % 8 * 8);
        pattern = crc32(pattern, bytes, sizeof bytes);
    }
    return pattern;
}

/* A model's last bits depend on the system's sines and roots, so it goes by name. */
json_t *fm_nbody_physics(const fm_nbody_desc *desc, const char *model)
{
    int count = (int)desc->count;
    return json_pack("{so so so so ss}", "start",
                     model ? json_sprintf("%d bodies of %s", count, model)
                           : json_sprintf("%d bodies with pattern %08lx", count, pattern_of(desc)),
                     "G", json_sprintf("%.15g", desc->g), "softening",
                     json_sprintf("%.15g", desc->softening), "time step",
                     json_sprintf("%.15g", desc->dt), "precision",
                     desc->extended ? "extended" : "single");
}
