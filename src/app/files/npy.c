#include "app/files/npy.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "app/files/npy_header.h"
#include "compat/process.h"

static const char magic[] = "\x93NUMPY";
static const char kinds[] = {
    [FM_FLOAT32] = 'f', [FM_INT32] = 'i', [FM_UINT32] = 'u', [FM_COMPLEX64] = 'c'
};
enum {
    MAGIC_BYTES = sizeof magic - 1,
    LONGEST_HEADER = 65535
};

static fm_status read_bytes(FILE *file, void *bytes, size_t count)
{
    if (fread(bytes, 1, count, file) == count)
        return FM_OK;
    return FM_FAIL(FM_E_ARGUMENT, "%s", ferror(file) ? strerror(errno) : "it is cut short");
}

static fm_status read_header(FILE *file, fm_npy_header *header)
{
    unsigned char start[MAGIC_BYTES + 2] = { 0 }, length_bytes[4] = { 0 };
    if (fread(start, 1, sizeof start, file) < sizeof start ||
        memcmp(start, magic, MAGIC_BYTES) != 0)
        return FM_FAIL(FM_E_ARGUMENT, "it is not a .npy file%s",
                       memcmp(start, "PK", 2) == 0
                           ? " but a zip, as numpy.savez writes; use numpy.save"
                           : "; text belongs in a .csv, .tsv or .txt");
    int version = start[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return FM_FAIL(FM_E_ARGUMENT, "it is .npy version %d, and only 1 to 3 are known", version);

    FM_TRY(read_bytes(file, length_bytes, version == 1 ? 2 : 4));
    if (length_bytes[2] || length_bytes[3])
        return FM_FAIL(FM_E_ARGUMENT, "its header is past the limit of %d bytes", LONGEST_HEADER);
    size_t length = length_bytes[0] + 256U * length_bytes[1];
    char text[LONGEST_HEADER + 1];
    FM_TRY(read_bytes(file, text, length));
    text[length] = '\0';
    return fm_npy_parse_header(text, header);
}

static double from_half(unsigned bits)
{
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double size = exponent == 0   ? ldexp(fraction, -24)
                  : exponent < 31 ? ldexp(1024 + fraction, exponent - 25)
                                  : (double)(fraction ? NAN : INFINITY);
    return bits >> 15 ? -size : size;
}

typedef union item {
    unsigned char bytes[16];
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
    long double longest;
} item;

static fm_status convert_real(const item *in, size_t bytes, fm_working_type working,
                              fm_host_array *array, size_t place)
{
    long double value = bytes == 2   ? (long double)from_half(in->u16)
                        : bytes == 4 ? (long double)in->f32
                        : bytes == 8 ? (long double)in->f64
                                     : in->longest;
    if (fm_store_element(array, place, value))
        return FM_OK;
    fm_error_set("%.15Lg", value);
    return fm_advise_on_number(working, false);
}

static fm_status convert_integer(const item *in, const fm_npy_header *header,
                                 fm_working_type working, fm_host_array *array, size_t place)
{
    size_t bytes = header->item_bytes;
    uint64_t bits = bytes == 1 ? in->u8 : bytes == 2 ? in->u16 : bytes == 4 ? in->u32 : in->u64;
    uint64_t sign_bit = (uint64_t)1 << (bytes == 1 ? 7 : bytes == 2 ? 15 : bytes == 4 ? 31 : 63);
    bool negative = header->kind == 'i' && (bits & sign_bit);
    uint64_t size = header->kind == 'b' ? bits != 0 : negative ? 2 * sign_bit - bits : bits;
    double rounded = (double)size;
    bool is_exact =
        rounded < 0x1p64 && (uint64_t)rounded == size && fm_holds_exactly(array, rounded);
    if ((is_exact || working.was_asked_for) &&
        fm_store_element(array, place, (long double)(negative ? -rounded : rounded)))
        return FM_OK;
    fm_error_set("%s%llu", negative ? "-" : "", (unsigned long long)size);
    return fm_advise_on_number(working, true);
}

static fm_status convert(const unsigned char *bytes, const fm_npy_header *header,
                         fm_working_type working, fm_host_array *array, size_t place)
{
    item in = { { 0 } };
    size_t size = header->item_bytes;
    if (header->big_endian == fm_host_is_big_endian())
        memcpy(in.bytes, bytes, size);
    else
        for (size_t i = 0; i < size; i++)
            in.bytes[i] = bytes[size - 1 - i];
    return header->kind == 'f' ? convert_real(&in, size, working, array, place)
                               : convert_integer(&in, header, working, array, place);
}

/* Steps through the elements in the file's order. */
static void advance(const fm_npy_header *header, size_t index[FM_MAX_FILE_AXES])
{
    for (int step = 0; step < header->ndim; step++) {
        int axis = header->fortran_order ? step : header->ndim - 1 - step;
        if (++index[axis] < header->shape[axis])
            return;
        index[axis] = 0;
    }
}

static fm_status name_element(const fm_npy_header *header, const size_t *index)
{
    fm_message cause = *fm_error();
    fm_error_set("element [");
    for (int axis = 0; axis < header->ndim; axis++)
        fm_error_append("%s%zu", axis ? ", " : "", index[axis]);
    fm_error_append("]: %s", cause.text);
    return FM_E_ARGUMENT;
}

static fm_status read_converted(FILE *file, const fm_npy_header *header, fm_working_type working,
                                fm_host_array *array)
{
    enum {
        CHUNK_ITEMS = 2048
    };
    unsigned char chunk[sizeof(item) * 2 * CHUNK_ITEMS];
    size_t index[FM_MAX_FILE_AXES] = { 0 };
    for (size_t done = 0; done < array->count; done += CHUNK_ITEMS) {
        size_t items = FM_MIN(CHUNK_ITEMS, array->count - done), parts = header->parts;
        FM_TRY(read_bytes(file, chunk, items * parts * header->item_bytes));
        for (size_t i = 0; i < items; i++, advance(header, index)) {
            size_t place = 0;
            for (int axis = 0; axis < header->ndim; axis++)
                place = place * header->shape[axis] + index[axis];
            for (size_t part = 0; part < parts; part++)
                if (convert(chunk + (i * parts + part) * header->item_bytes, header, working, array,
                            place * parts + part))
                    return name_element(header, index);
        }
    }
    return FM_OK;
}

fm_status fm_npy_read(FILE *file, fm_working_type working, fm_host_array *array)
{
    fm_npy_header header;
    *array = (fm_host_array){ .type = working.type, .extended = working.extended };
    FM_TRY(read_header(file, &header));
    if (header.parts == 2 && !working.may_be_complex)
        return FM_FAIL(
            FM_E_ARGUMENT,
            "it holds complex numbers, which only fft takes; save it as reals, integers or bools");
    array->type = header.parts == 2 ? FM_COMPLEX64 : working.type;
    array->only_integers = header.kind != 'f';
    array->ndim = header.ndim;
    memcpy(array->shape, header.shape, sizeof header.shape);

    double promised = (double)(header.parts * header.item_bytes),
           present = (double)fm_bytes_left(file);
    for (int axis = 0; axis < header.ndim; axis++)
        promised *= (double)header.shape[axis];
    if (present >= 0 && present != promised)
        return FM_FAIL(FM_E_ARGUMENT, "%s: its header promises %.0f bytes of data, and %.0f follow",
                       present < promised ? "it is cut short" : "it holds more than one array",
                       promised, present);
    FM_TRY(fm_host_array_allocate(array));

    bool as_it_is = header.kind == kinds[array->type] &&
                    header.item_bytes == fm_element_bytes(array) &&
                    header.big_endian == fm_host_is_big_endian() && !header.fortran_order;
    return as_it_is ? read_bytes(file, array->values, array->count * header.item_bytes)
                    : read_converted(file, &header, working, array);
}

void fm_npy_write(FILE *file, const fm_host_array *array)
{
    /* Room for any shape, and the data starts on a multiple of 64, as the format asks. */
    enum {
        HEADER_BYTES = 128 - MAGIC_BYTES - 4
    };
    fprintf(file, "%s%c%c%c%c", magic, 1, 0, HEADER_BYTES, 0);
    int used =
        fprintf(file, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                fm_host_is_big_endian() ? '>' : '<', kinds[array->type], fm_element_bytes(array));
    for (int axis = 0; axis < array->ndim; axis++)
        used += fprintf(file, "%zu, ", array->shape[axis]);
    fprintf(file, "%-*s\n", HEADER_BYTES - used - 1, "), }");
    fwrite(array->values, fm_element_bytes(array), array->count, file);
}
