/* Names in the shader. Each is the user's with a number after it, so that none can be another's,
 * or a word that some dialect keeps. */
#include "lang/emit/printer.h"
#include "lang/tree/tree.h"

const char *fm_new_label(fm_printer *p, const char *name)
{
    char stem[FM_LONGEST_NAME + 2] = "";
    size_t length = 0;
    for (name = name ? name : "t"; *name && length < FM_LONGEST_NAME; name++)
        if (*name != '_' || (length > 0 && stem[length - 1] != '_')) /* __ is reserved */
            stem[length++] = *name;
    stem[length] = length > 0 && stem[length - 1] != '_' ? '_' : '\0';
    bool is_reserved = length == 0 || strchr("0123456789", *stem) || strncmp(stem, "gl_", 3) == 0 ||
                       strncmp(stem, "GL_", 3) == 0 || strncmp(stem, "webgl_", 6) == 0;
    return fm_name_of(p->unit, "%s%s%d", is_reserved ? "t_" : "", stem, ++p->labels)->text;
}

const char *fm_type_name(const fm_printer *p, fm_kind kind, int width)
{
    return fm_vector_type(fm_is_whole(kind) && !p->has_integers ? FM_REAL : kind, FM_MAX(1, width))
        ->name;
}

const char *fm_sampler_name(fm_printer *p, fm_texture_use use, bool holds_words)
{
    for (int i = 0; i < p->reads.count; i++) {
        const fm_texture_use *known = p->reads.items[i];
        if (known->role == use.role && known->index == use.index && known->slot == use.slot)
            return known->sampler;
    }
    if (p->reads.count == p->target->texture_units)
        fm_refuse(p->unit, FM_NOWHERE, FM_E_NO_FIT, "it would read more than %d textures at once",
                  p->target->texture_units);
    fm_texture_use *added = FM_NEW(p->unit, added, 1);
    *added = use;
    added->sampler = fm_new_label(p, use.sampler);
    fm_append(p->unit, &p->reads, added);
    fm_text_print(p->unit, &p->declarations, "uniform %ssampler2D %s;\n", holds_words ? "u" : "",
                  added->sampler);
    if (!p->target->fetches_by_index)
        fm_text_print(p->unit, &p->declarations, "uniform vec2 %s_texel;\n", added->sampler);
    return added->sampler;
}

typedef struct declared {
    fm_draw_uniform uniform;
    const void *subject;
} declared;

static void declare_users(fm_printer *p, const fm_symbol *symbol, fm_draw_uniform *uniform)
{
    const fm_value_type *type = symbol->type,
                        *element = type->family == FM_ARRAY_OF ? type->element : type;
    *uniform = (fm_draw_uniform){ fm_new_label(p, symbol->name->text), symbol->number };
    fm_text_print(p->unit, &p->declarations, "uniform %s %s%s;\n",
                  element->family == FM_MATRIX ? element->name
                                               : fm_type_name(p, element->kind, element->size),
                  uniform->name, type->name + strlen(element->name));
}

const char *fm_uniform_name(fm_printer *p, const fm_node *node)
{
    for (int i = 0; i < p->uniforms.count; i++)
        if (((const declared *)p->uniforms.items[i])->subject == node->about)
            return ((const declared *)p->uniforms.items[i])->uniform.name;
    declared *added = FM_NEW(p->unit, added, 1);
    added->subject = node->about;
    fm_append(p->unit, &p->uniforms, added);
    if (node->op == FM_OP_UNIFORM) {
        declare_users(p, node->about, &added->uniform);
    } else {
        added->uniform =
            (fm_draw_uniform){ ((const fm_name *)node->about)->text, -1, node->number };
        fm_text_print(p->unit, &p->declarations, "uniform %s %s;\n", fm_type_name(p, FM_SIGNED, 1),
                      added->uniform.name);
    }
    return added->uniform.name;
}
