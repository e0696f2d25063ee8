// Inputs. In the kernel's text, a call of one is renamed, so that a variable may share its name.

//@ size
// ${name} is ${type} of shape ${shape}.
const ivec3 ${name}_size = ivec3(${size});

//@ own
uniform ${sampler} fm_own_${name};
${type} fm_read_${name}() { return ${type}(fm_number(fm_own_${name}, fm_here)); }

//@ own, from the one tile
${type} fm_read_${name}() { return ${type}(fm_number(fm_tiles_${name}[0], fm_here)); }

//@ layout
const fm_layout fm_layout_${name} = ${layout};
uniform ${sampler} fm_tiles_${name}[${window}];

//@ one tile
${type} fm_load_${name}(vec2 texel, bool outside)
{
    return ${type}(fm_number(fm_tiles_${name}[0], (texel + 0.5) * (1.0 / fm_layout_${name}.plane)));
}

//@ many tiles
// It takes ${tiles} textures, of which ${window} are at hand, starting from this one.
uniform float fm_window_${name};
${type} fm_load_${name}(vec2 texel, bool outside)
{
    float tile = floor(texel.y / ${side}.0), bottom = tile * ${side}.0;
    float slot = tile - fm_window_${name} + (tile < fm_window_${name} ? ${tiles}.0 : 0.0);
    vec2 plane = fm_layout_${name}.plane;
    vec2 at = (texel + 0.5 - vec2(0.0, bottom)) / vec2(plane.x, min(${side}.0, plane.y - bottom));
    if (${window} < ${tiles})
        fm_fail_if(!outside && slot >= ${window}.0, vec4(${code}.0 + 3.0, 0.0, 0.0, 0.0));
    ${type} value = ${type}(0);
//@ each tile
    if (slot == ${number}.0) value = ${type}(fm_number(fm_tiles_${name}[${number}], at));
//@ after the tiles
    return value;
}

//@ edge
${type} fm_take_${name}(vec2 texel, bool outside, vec4 how)
{
    ${type} value = fm_load_${name}(texel, outside);
    if (${edge} == fm_error)
        fm_fail_if(outside, how);
    return ${edge} == fm_zero && outside ? ${type}(0) : value;
}

//@ flat
${type} fm_read_${name}(int index)
{
    bool outside = false;
    vec2 texel = fm_find_flat(fm_layout_${name}, ${edge}, ${count}, ${block}, index, outside);
    return fm_take_${name}(texel, outside, vec4(${code}.0, index, 0.0, 0.0));
}

//@ by axes
${type} fm_read_${name}(${parameters})
{
    bool outside = false;
    vec2 texel = fm_find(fm_layout_${name}, ${edge}, ivec3(${arguments}), outside);
    return fm_take_${name}(texel, outside, vec4(${code}.0 + 1.0, ${arguments}));
}

//@ near
${type} ${name}_near(${parameters})
{
    bool outside = false;
    vec2 texel = fm_find_near(${edge}, vec3(${arguments}), outside);
    return fm_take_${name}(texel, outside, vec4(${code}.0 + 2.0, ${arguments}));
}

//@ near, on an axis too long for a float offset
${type} ${name}_near(${parameters})
{
    bool outside = false;
    vec2 texel = fm_find(fm_layout_${name}, ${edge}, fm_thread + ivec3(${arguments}), outside);
    return fm_take_${name}(texel, outside, vec4(${code}.0 + 2.0, ${arguments}));
}

