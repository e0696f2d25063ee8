/* Declarations and statements. */
#include "lang/tree/parser.h"

static fm_declaration *declarations(fm_parser *p);
static fm_statement *statement(fm_parser *p);

static bool is_precision(const fm_parser *p)
{
    return p->unit->version >= 130 && fm_token_is_among(p->at, "highp mediump lowp ");
}

/* structure = "struct" name? "{" declarations+ "}" */
static void structure(fm_parser *p, fm_written_type *written)
{
    written->token = fm_take(p);
    if (fm_is_identifier(p->at))
        written->struct_name = fm_take(p);
    fm_expect(p, "{");
    fm_declaration **link = &written->members;
    do
        for (*link = declarations(p); *link;)
            link = &(*link)->next;
    while (!fm_accept(p, "}"));
}

/* type = ("const" | "uniform")? ("in" | "out" | "inout")? precision? (structure | name) brackets?
 */
static fm_written_type *type(fm_parser *p)
{
    fm_written_type *written = FM_NEW(p->unit, written, 1);
    written->constant = fm_accept(p, "const");
    written->uniform = written->constant ? NULL : fm_accept(p, "uniform");
    if (fm_token_is_among(p->at, "in out inout "))
        written->direction = fm_take(p);
    if (is_precision(p))
        fm_take(p);
    if (fm_token_is(p->at, "struct"))
        structure(p, written);
    else
        written->token = fm_expect_identifier(p, "a type");
    written->extent = fm_parse_brackets(p);
    return written;
}

/* declarator = name brackets? */
static fm_declaration *declarator(fm_parser *p, fm_written_type *written, bool needs_name)
{
    fm_declaration *d = FM_NEW(p->unit, d, 1);
    d->written = written;
    if (needs_name || fm_is_identifier(p->at)) {
        d->name = fm_expect_identifier(p, "a name");
        d->extent = fm_parse_brackets(p);
    }
    if (fm_token_is(p->at, "["))
        FM_MISTAKE(p->unit, p->at, "an array has one axis. Index it as row * width + column");
    return d;
}

static fm_statement *new_statement(fm_parser *p, fm_statement_form form, const fm_token *token)
{
    fm_statement *s = FM_NEW(p->unit, s, 1);
    *s = (fm_statement){ form, token };
    return s;
}

/* block = "{" statement* "}" */
static fm_statement *block(fm_parser *p)
{
    fm_statement *s = new_statement(p, FM_BLOCK, fm_expect(p, "{")), **link = &s->body;
    for (; !fm_token_is(p->at, "}") && p->at->kind != FM_TOKEN_END; link = &(*link)->next)
        *link = statement(p);
    s->token = fm_expect(p, "}");
    return s;
}

/* function = type name "(" ("void" | type declarator? ("," type declarator?)*)? ")" (block | ";")
 */
static fm_declaration *function(fm_parser *p, fm_declaration *d)
{
    d->is_function = true;
    if (fm_token_is(p->at->next, ")"))
        fm_accept(p, "void");
    if (!fm_token_is(p->at, ")")) {
        fm_declaration **link = &d->parameters;
        do {
            *link = declarator(p, type(p), false);
            link = &(*link)->next;
        } while (fm_accept(p, ","));
    }
    fm_expect(p, ")");
    if (!fm_accept(p, ";"))
        d->body = block(p);
    return d;
}

/* declarations = function | type (variable ("," variable)*)? ";"
 * variable = declarator ("=" assignment)? */
static fm_declaration *declarations(fm_parser *p)
{
    fm_written_type *written = type(p);
    fm_declaration *first = declarator(p, written, !fm_token_is(p->at, ";"));
    if (!first->extent && fm_accept(p, "("))
        return function(p, first);
    for (fm_declaration *d = first; d; d = d->next) {
        if (fm_accept(p, "="))
            d->initialiser = fm_parse_operand(p);
        if (fm_accept(p, ","))
            d->next = declarator(p, written, true);
    }
    fm_expect(p, ";");
    return first;
}

/* Two names in a row can be nothing else, so the parser need not know which names are types. */
static bool starts_declaration(const fm_parser *p)
{
    if (fm_token_is_among(p->at, "const uniform struct in out inout ") || is_precision(p))
        return true;
    const fm_token *token = p->at->next;
    for (int depth = 0; token->kind && (depth > 0 || fm_token_is(token, "[")); token = token->next)
        depth += fm_token_is(token, "[") - fm_token_is(token, "]");
    return fm_is_identifier(p->at) && token->kind == FM_TOKEN_WORD;
}

/* Every float has all the precision that the device can give. */
static bool skip_default_precision(fm_parser *p)
{
    if (p->unit->version < 130 || !fm_accept(p, "precision"))
        return false;
    fm_expect(p, is_precision(p) ? fm_spelling(p->at) : "highp");
    fm_expect(p, fm_token_is(p->at, "int") ? "int" : "float");
    return true;
}

/* simple = declarations | expression? ";" */
static fm_statement *simple(fm_parser *p)
{
    fm_statement *s = new_statement(p, starts_declaration(p) ? FM_DECLARE : FM_EVALUATE, p->at);
    if (s->form == FM_DECLARE) {
        s->declarations = declarations(p);
        return s;
    }
    if (!skip_default_precision(p) && !fm_token_is(p->at, ";"))
        s->expression = fm_parse_expression(p);
    fm_expect(p, ";");
    return s;
}

static fm_expression *parenthesised(fm_parser *p)
{
    fm_expect(p, "(");
    fm_expression *e = fm_parse_expression(p);
    fm_expect(p, ")");
    return e;
}

/* condition = expression | type name "=" assignment */
static void condition(fm_parser *p, fm_statement *loop)
{
    if (!starts_declaration(p)) {
        loop->expression = fm_parse_expression(p);
        return;
    }
    loop->declarations = declarator(p, type(p), true);
    fm_expect(p, "=");
    loop->declarations->initialiser = fm_parse_operand(p);
    loop->expression = FM_NEW(p->unit, loop->expression, 1);
    *loop->expression = (fm_expression){ FM_NAME, loop->declarations->name };
}

/* if = "if" "(" expression ")" statement ("else" statement)? */
static fm_statement *if_statement(fm_parser *p)
{
    fm_statement *s = new_statement(p, FM_IF, fm_take(p));
    s->expression = parenthesised(p);
    s->body = statement(p);
    if (fm_accept(p, "else"))
        s->otherwise = statement(p);
    return s;
}

/* for = "for" "(" simple condition? ";" expression? ")" statement */
static fm_statement *for_loop(fm_parser *p)
{
    fm_statement *s = new_statement(p, FM_REPEAT, fm_take(p));
    fm_expect(p, "(");
    s->start = simple(p);
    if (!fm_token_is(p->at, ";"))
        condition(p, s);
    fm_expect(p, ";");
    if (!fm_token_is(p->at, ")"))
        s->step = fm_parse_expression(p);
    fm_expect(p, ")");
    s->body = statement(p);
    return s;
}

/* while = "while" "(" condition ")" statement */
static fm_statement *while_loop(fm_parser *p)
{
    fm_statement *s = new_statement(p, FM_REPEAT, fm_take(p));
    fm_expect(p, "(");
    condition(p, s);
    fm_expect(p, ")");
    s->body = statement(p);
    return s;
}

/* do = "do" statement "while" "(" expression ")" ";" */
static fm_statement *do_loop(fm_parser *p)
{
    fm_statement *s = new_statement(p, FM_DO, fm_take(p));
    s->body = statement(p);
    fm_expect(p, "while");
    s->expression = parenthesised(p);
    fm_expect(p, ";");
    return s;
}

/* switch = "switch" "(" expression ")" block */
static fm_statement *switch_statement(fm_parser *p)
{
    fm_statement *s = new_statement(p, FM_SWITCH, fm_take(p));
    s->expression = parenthesised(p);
    s->body = block(p);
    return s;
}

/* label = ("case" expression | "default") ":" */
static fm_statement *label(fm_parser *p)
{
    fm_statement *s = new_statement(p, FM_CASE, fm_take(p));
    if (fm_token_is(s->token, "case"))
        s->expression = fm_parse_expression(p);
    fm_expect(p, ":");
    return s;
}

/* jump = ("break" | "continue" | "return" expression?) ";" */
static fm_statement *jump(fm_parser *p)
{
    fm_statement_form form = fm_token_is(p->at, "break")    ? FM_BREAK
                             : fm_token_is(p->at, "return") ? FM_RETURN
                                                            : FM_CONTINUE;
    fm_statement *s = new_statement(p, form, fm_take(p));
    if (form == FM_RETURN && !fm_token_is(p->at, ";"))
        s->expression = fm_parse_expression(p);
    fm_expect(p, ";");
    return s;
}

/* statement = block | if | for | while | do | switch | label | jump | simple */
static fm_statement *statement(fm_parser *p)
{
    static const struct {
        const char *first_words;
        int since;
        fm_statement *(*rule)(fm_parser *p);
    } rules[] = { { "{ ", 120, block },
                  { "if ", 120, if_statement },
                  { "for ", 120, for_loop },
                  { "while ", 120, while_loop },
                  { "do ", 120, do_loop },
                  { "switch ", 130, switch_statement },
                  { "case default ", 130, label },
                  { "break continue return ", 120, jump } };
    fm_statement *(*rule)(fm_parser * p) = simple;
    for (size_t i = 0; i < FM_COUNT(rules); i++)
        if (p->unit->version >= rules[i].since && fm_token_is_among(p->at, rules[i].first_words))
            rule = rules[i].rule;
    fm_descend(p->unit, p->at->offset);
    fm_statement *s = rule(p);
    fm_ascend(p->unit);
    return s;
}

/* kernel = (declarations | ";")* */
fm_tree *fm_parse(fm_unit *unit, const fm_token *first)
{
    fm_parser p = { unit, first };
    fm_tree *tree = FM_NEW(unit, tree, 1);
    for (fm_declaration **link = &tree->globals; p.at->kind != FM_TOKEN_END;) {
        if (fm_token_is(p.at, "}"))
            FM_MISTAKE(unit, p.at, "this } closes nothing");
        if (skip_default_precision(&p) || fm_token_is(p.at, ";"))
            fm_expect(&p, ";");
        else
            for (*link = declarations(&p); *link;)
                link = &(*link)->next;
    }
    return tree;
}
