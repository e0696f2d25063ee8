#include "app/files/npy_header.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

typedef struct parser {
    const char *at;
    fm_npy_header *header;
} parser;

static fm_status damaged(const char *expected)
{
    return FM_FAIL(FM_E_ARGUMENT, "its .npy header is damaged: expected %s", expected);
}

static bool accept(parser *p, const char *token)
{
    p->at += strspn(p->at, " \t\r\n");
    if (strncmp(p->at, token, strlen(token)) != 0)
        return false;
    p->at += strlen(token);
    return true;
}

static bool accept_string(parser *p, char *text, size_t size)
{
    if (!accept(p, "'") && !accept(p, "\""))
        return false;
    char quote = p->at[-1];
    size_t length = 0;
    while (isprint((unsigned char)p->at[length]) && p->at[length] != quote)
        length++;
    if (p->at[length] != quote || length >= size)
        return false;
    memcpy(text, p->at, length);
    text[length] = '\0';
    p->at += length + 1;
    return true;
}

static bool is_real_type(char kind, size_t bytes)
{
    bool is_x87 = LDBL_MANT_DIG == 64; /* whose ten bytes are padded either way */
    bool word = bytes == 2 || bytes == 4 || bytes == 8;
    if (kind == 'f')
        return word || bytes == sizeof(long double) || (is_x87 && (bytes == 12 || bytes == 16));
    return (kind == 'b' && bytes == 1) || ((kind == 'i' || kind == 'u') && (word || bytes == 1));
}

static fm_status parse_type(parser *p)
{
    char type[32] = "";
    if (accept(p, "["))
        return FM_FAIL(FM_E_ARGUMENT, "it holds records; save a plain array of numbers");
    if (!accept_string(p, type, sizeof type) || !type[strspn(type, "<>|=")])
        return damaged("a type such as '<f4'");
    char *end;
    const char *code = type + (strchr("<>|=", type[0]) != NULL);
    p->header->big_endian = type[0] == '>' || (type[0] != '<' && fm_host_is_big_endian());
    p->header->kind = *code;
    p->header->item_bytes = strtoul(code + 1, &end, 10);
    p->header->parts = *code == 'c' && p->header->item_bytes % 8 == 0 ? 2 : 1;
    if (p->header->parts == 2) {
        p->header->kind = 'f';
        p->header->item_bytes /= 2;
    }
    if (*end == '\0' && is_real_type(p->header->kind, p->header->item_bytes))
        return FM_OK;
    const char *what = *code == 'O'          ? "Python objects"
                       : strchr("SU", *code) ? "strings"
                                             : "elements";
    return FM_FAIL(FM_E_ARGUMENT, "it holds %s of type '%s'; save it as reals, integers or bools",
                   what, type);
}

static fm_status parse_order(parser *p)
{
    p->header->fortran_order = accept(p, "True");
    return p->header->fortran_order || accept(p, "False") ? FM_OK : damaged("True or False");
}

static fm_status parse_shape(parser *p)
{
    if (!accept(p, "("))
        return damaged("a shape");
    for (p->header->ndim = 0; !accept(p, ")"); p->header->ndim++) {
        char *end;
        if (!isdigit((unsigned char)*p->at))
            return damaged("a length");
        unsigned long long length = strtoull(p->at, &end, 10);
        if (p->header->ndim == FM_MAX_FILE_AXES)
            return FM_FAIL(FM_E_ARGUMENT, "it has more than %d axes", FM_MAX_FILE_AXES);
        if (length > FM_MAX_ELEMENTS)
            return FM_FAIL(FM_E_ARGUMENT, "an axis of %llu is past the limit of %d", length,
                           FM_MAX_ELEMENTS);
        p->header->shape[p->header->ndim] = (size_t)length;
        p->at = end;
        accept(p, "L"); /* Python 2 */
        if (!accept(p, ",") && *p->at != ')')
            return damaged("a comma");
    }
    return FM_OK;
}

fm_status fm_npy_parse_header(const char *text, fm_npy_header *header)
{
    static const struct {
        const char *key;
        fm_status (*parse)(parser *p);
    } fields[] = { { "descr", parse_type },
                   { "fortran_order", parse_order },
                   { "shape", parse_shape } };
    parser p = { text, header };
    unsigned seen = 0;
    *header = (fm_npy_header){ 0 };
    if (!accept(&p, "{"))
        return damaged("a dictionary");
    while (!accept(&p, "}")) {
        char key[32];
        size_t field = 0;
        if (!accept_string(&p, key, sizeof key) || !accept(&p, ":"))
            return damaged("a key");
        while (field < FM_COUNT(fields) && strcmp(key, fields[field].key) != 0)
            field++;
        if (field == FM_COUNT(fields))
            return damaged("descr, fortran_order or shape");
        FM_TRY(fields[field].parse(&p));
        seen |= 1U << field;
        accept(&p, ",");
    }
    return seen == (1U << FM_COUNT(fields)) - 1 ? FM_OK : damaged("descr, fortran_order and shape");
}
