/* Normals are never read: files get them wrong, and nothing here needs them. */
#include <inttypes.h>
#include <string.h>

#include "jobs/lbm/body/mesh.h"
#include "jobs/lbm/body/words.h"

enum {
    HEADER_BYTES = 84,
    FACET_BYTES = 50,
    NORMAL_BYTES = 12
};
static const double largest = 1e30;

static uint32_t word_at(const char *text)
{
    const uint8_t *bytes = (const uint8_t *)text;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* A few bytes more, or any number of zeros, are padding. */
static fm_status check_length(const fm_bytes *file, uint32_t count)
{
    size_t room = (file->length - HEADER_BYTES) / FACET_BYTES, end = file->length;
    if (count > room)
        return FM_FAIL(FM_E_ARGUMENT,
                       "offset %zu: it is cut short, or is no STL file. Its header counts %" PRIu32
                       " triangles, and there are %zu",
                       file->length, count, room);
    size_t needed = HEADER_BYTES + (size_t)count * FACET_BYTES;
    while (end > needed && file->text[end - 1] == 0)
        end--;
    if (count < room && end > needed)
        return FM_FAIL(FM_E_ARGUMENT,
                       "offset 80: its header counts %" PRIu32 " triangles, and there are %zu",
                       count, room);
    return count ? FM_OK : FM_FAIL(FM_E_ARGUMENT, "offset 80: it has no triangles");
}

static fm_status parse_binary(const fm_bytes *file, fm_mesh *mesh)
{
    if (file->length < HEADER_BYTES)
        return FM_FAIL(FM_E_ARGUMENT, "offset %zu: it is cut short, or is no STL file",
                       file->length);
    uint32_t count = word_at(file->text + HEADER_BYTES - 4);
    FM_TRY(check_length(file, count));
    for (size_t i = 0; i < count; i++) {
        fm_triangle triangle;
        for (size_t j = 0; j < 9; j++) {
            size_t offset = HEADER_BYTES + i * FACET_BYTES + NORMAL_BYTES + 4 * j;
            uint32_t bits = word_at(file->text + offset);
            float number;
            memcpy(&number, &bits, sizeof number);
            if (!(fabs((double)number) <= largest))
                return FM_FAIL(FM_E_ARGUMENT, "offset %zu: triangle %zu has a vertex at %g", offset,
                               i + 1, (double)number);
            triangle.corners[j / 3][j % 3] = (double)number;
        }
        FM_TRY(fm_mesh_add(mesh, &triangle));
    }
    return FM_OK;
}

static fm_status expect(fm_words *words, const char *keyword, const char *quoted)
{
    if (!fm_word_is(words, keyword))
        return fm_words_refuse(words, quoted);
    fm_words_next(words);
    return FM_OK;
}
#define EXPECT(keyword) FM_TRY(expect(words, keyword, "'" keyword "'"))

static fm_status parse_vertex(fm_words *words, double vertex[3])
{
    EXPECT("vertex");
    for (int axis = 0; axis < 3; axis++, fm_words_next(words))
        if (!fm_word_as_number(words, &vertex[axis]) || !(fabs(vertex[axis]) <= largest))
            return fm_words_refuse(words, "a finite number, with a point for its decimal mark");
    return FM_OK;
}

static fm_status parse_facet(fm_words *words, fm_mesh *mesh)
{
    enum {
        WORDS_OF_NORMAL = 4
    };
    fm_triangle triangle;
    FM_TRY(expect(words, "facet", "'facet' or 'endsolid'"));
    for (int i = 0; i < WORDS_OF_NORMAL && !fm_word_is(words, "outer"); i++)
        fm_words_next(words);
    EXPECT("outer");
    EXPECT("loop");
    for (int corner = 0; corner < 3; corner++)
        FM_TRY(parse_vertex(words, triangle.corners[corner]));
    EXPECT("endloop");
    EXPECT("endfacet");
    return fm_mesh_add(mesh, &triangle);
}

static fm_status parse_text(fm_words *words, fm_mesh *mesh)
{
    while (fm_words_remain(words)) {
        if (!fm_word_is(words, "solid"))
            return fm_words_refuse(words, "'solid'");
        fm_words_next_line(words); /* the rest of it is a name */
        while (!fm_word_is(words, "endsolid") && !fm_word_is(words, "end"))
            FM_TRY(parse_facet(words, mesh));
        fm_words_next_line(words);
    }
    return mesh->count ? FM_OK
                       : FM_FAIL(FM_E_ARGUMENT, "line %zu: it has no triangles", words->line);
}

/* A binary header may start with "solid" too, but below 16 million its count has a zero byte. */
fm_status fm_stl_parse(const fm_bytes *file, fm_mesh *mesh)
{
    fm_words words = fm_words_start(file, "");
    bool is_text = !memchr(file->text, 0, FM_MIN(file->length, (size_t)HEADER_BYTES));
    if (file->length >= 2 && memcmp(file->text, "\xFF\xFE", 2) == 0 &&
        file->length % FACET_BYTES != HEADER_BYTES % FACET_BYTES)
        return FM_FAIL(FM_E_ARGUMENT, "offset 0: it is UTF-16 text; save it as UTF-8");
    return is_text ? parse_text(&words, mesh) : parse_binary(file, mesh);
}
