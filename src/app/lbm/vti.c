#include "app/lbm/vti.h"

#include <inttypes.h>

#include "app/files/shared_file.h"

static uint64_t bytes_of(const fm_vti_field *field, size_t points)
{
    return (uint64_t)points * sizeof(float) * (field->components == 1 ? 1 : 3);
}

static void write_values(FILE *file, const fm_vti_field *field, size_t points)
{
    uint64_t bytes = bytes_of(field, points);
    fwrite(&bytes, sizeof bytes, 1, file);
    if (field->components != 2)
        fwrite(field->values, sizeof(float), points * (size_t)field->components, file);
    for (size_t i = 0; field->components == 2 && i < points; i++)
        fwrite((float[3]){ field->values[2 * i], field->values[2 * i + 1] }, sizeof(float), 3,
               file);
}

fm_status fm_vti_save(const char *path, const int size[3], double spacing,
                      const fm_vti_field *fields)
{
    size_t points = (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
    char extent[64];
    snprintf(extent, sizeof extent, "0 %d 0 %d 0 %d", size[0] - 1, size[1] - 1, size[2] - 1);
    fm_new_file file;
    FM_TRY(fm_begin_writing(&file, path));
    fprintf(
        file.stream,
        "<?xml version=\"1.0\"?>\n"
        "<VTKFile type=\"ImageData\" version=\"1.0\" byte_order=\"%s\" header_type=\"UInt64\">\n"
        "<ImageData WholeExtent=\"%s\" Origin=\"%.9g %.9g %.9g\" "
        "Spacing=\"%.9g %.9g %.9g\">\n<Piece Extent=\"%s\">\n"
        "<PointData Vectors=\"%s\">\n",
        fm_host_is_big_endian() ? "BigEndian" : "LittleEndian", extent, spacing / 2, spacing / 2,
        size[2] > 1 ? spacing / 2 : 0, spacing, spacing, spacing, extent, fields->name);
    uint64_t offset = 0;
    for (const fm_vti_field *field = fields; field->name; field++) {
        fprintf(file.stream,
                "<DataArray type=\"Float32\" Name=\"%s\" NumberOfComponents=\"%d\" "
                "format=\"appended\" offset=\"%" PRIu64 "\"/>\n",
                field->name, field->components == 1 ? 1 : 3, offset);
        offset += sizeof offset + bytes_of(field, points);
    }
    fputs("</PointData>\n</Piece>\n</ImageData>\n<AppendedData encoding=\"raw\">\n_", file.stream);
    for (const fm_vti_field *field = fields; field->name; field++)
        write_values(file.stream, field, points);
    fputs("\n</AppendedData>\n</VTKFile>\n", file.stream);
    return fm_finish_writing(&file, path);
}
