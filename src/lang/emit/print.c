/* A whole shader. A value that is used once is written where it is used, and any other gets a
 * variable. */
#include <string.h>

#include "lang/emit/library.h"
#include "lang/emit/printer.h"

#define PRINT(...) fm_text_print(p->unit, &p->code, __VA_ARGS__)

static void note_use(fm_printer *p, const fm_node *node, const fm_node *user)
{
    fm_node_notes *notes = fm_notes(p->e, node);
    if (fm_is_leaf(node) || notes->is_loaded)
        return;
    if (node->op == FM_OP_CHANNEL)
        note_use(p, node->in[0], user);
    notes->uses += 1 + (user && user->op == FM_OP_CARRIED);
    notes->user = user;
    for (const fm_region *region = fm_block_of_code(node->region);
         region && !(user && fm_region_holds(region, user));
         region = fm_block_of_code(region->outer))
        if (!notes->escapes || region->head->index < notes->escapes->head->index)
            notes->escapes = region;
}

static bool can_be_written_in_place(const fm_printer *p, const fm_node *node)
{
    enum {
        DEEPEST = 4
    };
    const fm_node_notes *notes = fm_notes(p->e, node);
    if (node->op == FM_OP_CHANNEL ||
        (node->op == FM_OP_UNIFORM && (!node->in[0] || fm_is_constant(node->in[0]))))
        return true;
    return node->op <= FM_OP_CALL && !node->width && !node->name && notes->uses == 1 &&
           notes->nesting <= DEEPEST &&
           fm_block_of_code(node->region) ==
               (notes->user ? fm_block_of_code(notes->user->region) : NULL);
}

/* A variable that is used after its block is declared before it. */
static void plan_variables(fm_printer *p, const fm_list *nodes, fm_write *const *writes,
                           int write_count)
{
    for (int at = 0; at < nodes->count; at++)
        for (int i = 0; fm_operand(nodes->items[at], i); i++)
            note_use(p, fm_operand(nodes->items[at], i), nodes->items[at]);
    for (int i = 0; i < write_count; i++)
        for (int channel = 0; channel < writes[i]->count; channel++)
            note_use(p, writes[i]->values[channel], NULL);
    for (int at = 0; at < nodes->count; at++) {
        const fm_node *node = nodes->items[at];
        fm_node_notes *notes = fm_notes(p->e, node);
        for (int i = 0; node->op != FM_OP_CARRIED && fm_operand(node, i); i++)
            if (!fm_is_leaf(fm_operand(node, i)) &&
                fm_notes(p->e, fm_operand(node, i))->is_written_in_place)
                notes->nesting += fm_notes(p->e, fm_operand(node, i))->nesting;
        notes->nesting += node->op < FM_OP_CHANNEL;
        notes->is_written_in_place = can_be_written_in_place(p, node);
        if (node->op == FM_OP_CARRIED && notes->escapes == node->region)
            notes->escapes = NULL; /* it is declared before its loop anyway */
        if (notes->escapes && !notes->is_written_in_place && !node->length) {
            fm_node_notes *head = fm_notes(p->e, notes->escapes->head);
            notes->next_escapee = head->first_escapee;
            head->first_escapee = node;
        }
    }
}

static void indent(fm_printer *p, const fm_region *region)
{
    for (PRINT("    "); fm_block_of_code(region); region = region->outer)
        PRINT("    ");
}

static void start_assignment(fm_printer *p, const fm_node *node, const fm_region *region)
{
    fm_node_notes *notes = fm_notes(p->e, node);
    indent(p, region);
    if (!notes->label)
        PRINT("%s ", fm_type_name(p, node->kind, node->width));
    notes->label = notes->label ? notes->label : fm_new_label(p, node->name);
    PRINT("%s = ", notes->label);
}

/* An array is one variable, however many states it goes through. */
static void print_array(fm_printer *p, const fm_node *node)
{
    fm_node_notes *notes = fm_notes(p->e, node);
    const char *type = fm_type_name(p, node->kind, 1);
    notes->label = node->op == FM_OP_ARRAY ? fm_new_label(p, node->name)
                                           : fm_notes(p->e, fm_operand(node, 0))->label;
    if (node->op == FM_OP_CARRIED)
        return;
    indent(p, node->region);
    if (node->op == FM_OP_ARRAY) {
        fm_text_print(p->unit, &p->loads, "    %s %s[%d];\n", type, notes->label, node->length);
        PRINT("%s = %s[%d](", notes->label, type, node->length);
        for (int i = 0; i < node->length; i++)
            PRINT("%s(0)%s", type,
                  i + 1 == node->length ? ");\n"
                  : i % 16 == 15        ? ",\n        "
                                        : ", ");
        return;
    }
    if (!fm_equals(node->in[3], true))
        fm_print_pattern(p, "if ($3) ", node);
    PRINT("%s", notes->label);
    fm_print_index(p, fm_operand(node, 1), node->length);
    fm_print_pattern(p, " = $2;\n", node);
}

static bool is_in_this_shader(const fm_printer *p, const fm_node *node)
{
    return fm_notes(p->e, node)->shader == p->e->shader;
}

static void open_block(fm_printer *p, const fm_region *region)
{
    for (const fm_node *node = fm_notes(p->e, region->head)->first_escapee; node;
         node = fm_notes(p->e, node)->next_escapee) {
        start_assignment(p, node, region->outer);
        PRINT("%s(0);\n", fm_type_name(p, node->kind, node->width));
    }
    for (const fm_node *node = region->head->next; node->op == FM_OP_CARRIED; node = node->next) {
        if (is_in_this_shader(p, node) && !node->length) {
            start_assignment(p, node, region->outer);
            fm_print_pattern(p, "$0;\n", node);
        }
    }
    indent(p, region->outer);
    p->open_loops += region->form != FM_BRANCH;
    if (region->form == FM_BRANCH)
        fm_print_pattern(p, "if ($0) {\n", region->head);
    else if (p->target->dialect == FM_GLSL_ES_100) /* which has no other loop */
        PRINT("for (int fm_turn = 0; fm_turn < %d; fm_turn++) {\n", p->target->longest_loop + 2);
    else
        PRINT("while (true) {\n");
}

/* The carried values change all at once, so one that takes another's first gets a copy. */
static void close_block(fm_printer *p, const fm_region *region)
{
    for (int is_copying = 1; is_copying >= 0; is_copying--) {
        for (const fm_node *node = region->head->next; node->op == FM_OP_CARRIED;
             node = node->next) {
            if (!is_in_this_shader(p, node) || node->length)
                continue;
            const fm_node *next = fm_operand(node, 1);
            const char *label = fm_notes(p->e, node)->label;
            bool needs_copy = next->op == FM_OP_CARRIED && next->region == region;
            if (is_copying && !needs_copy)
                continue;
            indent(p, region);
            if (is_copying)
                PRINT("%s %s_next = ", fm_type_name(p, node->kind, 1), label);
            else
                PRINT("%s = ", label);
            if (needs_copy && !is_copying)
                PRINT("%s_next;\n", label);
            else
                fm_print_pattern(p, "$1;\n", node);
        }
    }
    p->open_loops -= region->form != FM_BRANCH;
    indent(p, region->outer);
    PRINT("}\n");
}

static void print_statements(fm_printer *p, const fm_list *nodes)
{
    const fm_region *open = NULL;
    for (int at = 0; at <= nodes->count; at++) {
        const fm_node *node = at < nodes->count ? nodes->items[at] : NULL;
        for (; open && !(node && fm_region_holds(open, node)); open = fm_block_of_code(open->outer))
            close_block(p, open);
        if (!node || fm_notes(p->e, node)->is_written_in_place)
            continue;
        if (node->op == FM_OP_REGION) {
            open_block(p, open = node->about);
        } else if (node->length) {
            print_array(p, node);
        } else if (node->op == FM_OP_WHILE) {
            indent(p, open);
            fm_print_pattern(p, "if (!@0) break;\n", node);
        } else if (node->op != FM_OP_CARRIED) {
            start_assignment(p, node, open);
            fm_print_operation(p, node);
            PRINT(";\n");
        }
    }
}

static void print_write(fm_printer *p, const fm_write *write, int target)
{
    const char *type = write->holds_words ? "uvec4" : "vec4";
    fm_dialect dialect = p->target->dialect;
    if (dialect == FM_GLSL_330 || dialect == FM_GLSL_ES_300)
        fm_text_print(p->unit, &p->declarations, "layout(location = %d) ", target);
    if (fm_is_modern(dialect))
        fm_text_print(p->unit, &p->declarations, "out %s fm_out_%d;\n", type, target);
    PRINT(fm_is_modern(dialect) ? "    fm_out_%d = %s(" : "    gl_FragData[%d] = %s(", target,
          p->target->has_float_textures ? type : "fm_pack");
    for (int i = 0; i < (write->count == 1 ? 1 : 4); i++) {
        bool is_boolean = i < write->count && write->values[i]->kind == FM_BOOLEAN;
        PRINT("%s%s", i ? ", " : "", i >= write->count ? "0" : is_boolean ? "float(" : "");
        if (i < write->count)
            fm_print_value(p, write->values[i]);
        PRINT("%s", is_boolean ? ")" : "");
    }
    /* In ES 1.00 a constant takes the precision of what it meets, and gl_FragData's is low. */
    bool needs_precision = dialect == FM_GLSL_ES_100 && p->target->has_float_textures;
    PRINT(")%s; // %s\n", needs_precision ? " * fm_one" : "",
          write->target.role == FM_OUTPUT ? p->unit->source->outputs[write->target.index]
                                          : "for a later pass");
}

static void print_heading(fm_printer *p, fm_text *shader, int targets)
{
    const fm_target *target = p->target;
    fm_text_print(p->unit, shader, "#version %s\n", fm_dialect_version(target->dialect));
    if (target->dialect == FM_GLSL_ES_100 && targets > 1)
        fm_text_print(p->unit, shader, "#extension GL_EXT_draw_buffers : require\n");
    if (fm_is_es(target->dialect))
        fm_text_print(
            p->unit, shader,
            "precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n%s",
            p->has_integers ? "precision highp usampler2D;\n" : "");
    fm_text_print(p->unit, shader,
                  "#define FM_INTEGERS %d\n#define FM_EXACT %d.0\n#define FM_FLOAT32 %d\n#define "
                  "FM_INFINITIES %d\n\n",
                  p->has_integers, target->exact_range,
                  target->mantissa_bits >= 24 && target->has_infinities, target->has_infinities);
}

static const char *assemble(fm_printer *p, int targets)
{
    fm_text own = p->declarations, shader = { 0 };
    if (!p->has_integers)
        fm_text_print(p->unit, &own, "%s vec2 fm_pixel_centre;\n",
                      fm_is_modern(p->target->dialect) ? "in" : "varying");
    fm_text_print(p->unit, &own, "\nvoid main()\n{\n    %s;\n",
                  p->has_integers ? "ivec2 fm_texel = ivec2(gl_FragCoord.xy)"
                                  : "vec2 fm_texel = floor(fm_pixel_centre)");
    fm_text_add(p->unit, &own, p->loads.length ? p->loads.letters : "", p->loads.length);
    fm_text_add(p->unit, &own, p->code.letters, p->code.length);
    fm_text_print(p->unit, &own, "}\n");
    print_heading(p, &shader, targets);
    fm_link_library(p->unit, &own, &shader, p->e->schedule);
    fm_text_add(p->unit, &shader, own.letters, own.length);
    return fm_keep(p->e, shader.letters, shader.length + 1);
}

static void estimate_work(const fm_printer *p, const fm_list *nodes, fm_draw *draw)
{
    const double fetch_work = 16, guessed_turns = 1000;
    draw->work = fetch_work * (draw->write_count + 1);
    for (int i = 0; i < nodes->count; i++) {
        const fm_node *node = nodes->items[i];
        double turns = 1, most = 1;
        bool is_open = false;
        for (const fm_region *region = fm_block_of_code(node->region); region;
             region = fm_block_of_code(region->outer)) {
            turns *= region->may_end_early ? fmin(region->turns.high, guessed_turns)
                                           : region->turns.high;
            most *= region->turns.high;
            is_open |= region->may_end_early;
        }
        draw->open_turns = fmax(draw->open_turns, is_open ? most : 0);
        draw->size += fm_cost(p->target, node);
        draw->work += fmin(turns, p->target->all_loops + 1.0) *
                      (fm_cost(p->target, node) + (node->op == FM_OP_FETCH ? fetch_work : 0));
    }
}

static const char *keep_name(fm_printer *p, const char *name)
{
    return fm_keep(p->e, name, strlen(name) + 1);
}

void fm_print_shader(fm_emitter *e, const fm_list *nodes, fm_write *const *writes, fm_draw *draw)
{
    fm_printer printer = { e, e->unit, e->unit->target, e->unit->target->has_integers },
               *p = &printer;
    fm_spend(e->unit, nodes->count);
    plan_variables(p, nodes, writes, draw->write_count);
    print_statements(p, nodes);
    draw->writes = fm_keep(e, NULL, (size_t)draw->write_count * sizeof *draw->writes);
    for (int i = 0; i < draw->write_count; i++) {
        print_write(p, writes[i], i);
        draw->writes[i] = writes[i]->target;
    }
    draw->shader = assemble(p, draw->write_count);
    estimate_work(p, nodes, draw);

    draw->reads = fm_keep(e, NULL, (size_t)p->reads.count * sizeof *draw->reads);
    for (draw->read_count = 0; draw->read_count < p->reads.count; draw->read_count++) {
        fm_texture_use *use = &draw->reads[draw->read_count];
        *use = *(const fm_texture_use *)p->reads.items[draw->read_count];
        use->sampler = keep_name(p, use->sampler);
    }
    draw->uniforms = fm_keep(e, NULL, (size_t)p->uniforms.count * sizeof *draw->uniforms);
    for (draw->uniform_count = 0; draw->uniform_count < p->uniforms.count; draw->uniform_count++) {
        fm_draw_uniform *uniform = &draw->uniforms[draw->uniform_count];
        *uniform = *(const fm_draw_uniform *)p->uniforms.items[draw->uniform_count];
        uniform->name = keep_name(p, uniform->name);
    }
}
