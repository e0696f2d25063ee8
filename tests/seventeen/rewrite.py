#!/usr/bin/python3 -S
"""rewrite.py zero|nearest OUTPUT < SHADER: the same shader, with every operation cut to 17 bits."""
import os
import re
import struct
import subprocess
import sys

SIZES = [("float", "uint", "int")] + [(f"vec{n}", f"uvec{n}", f"ivec{n}") for n in (2, 3, 4)]
TOTALS = """
float cut(float x);
vec3 cut(vec3 x);
vec3 cut_cross(vec3 a, vec3 b) { return cut(a.yzx * b.zxy) - cut(a.zxy * b.yzx); }
float total(float x) { return x; }
float total(vec2 x) { return cut(x.x + x.y); }
float total(vec3 x) { return cut(total(x.xy) + x.z); }
float total(vec4 x) { return cut(total(x.xyz) + x.w); }
"""
NOT_MODELLED = r"\b(mod|normalize|distance|smoothstep|reflect|refract)\("


def single_operations(source, scratch):
    """glslang makes SPIR-V only of GLSL 3.30, so the old names are translated."""
    first, rest = source.split("\n", 1)
    rest = re.sub(r"#extension.*", "", rest).replace("__VERSION__", first.split()[1])
    rest = rest.replace("gl_FragColor", "gl_FragData[0]").replace("gl_FragData", "fm_targets")
    targets = "out vec4 fm_targets[4];\n" if int(first.split()[1]) < 130 else ""
    modern = f"#version 330\n#define varying in\n#define texture2D texture\n{targets}{rest}"
    subprocess.run(["glslangValidator", "--quiet", "-G", "--aml", "--amb", "--stdin", "-S", "frag",
                    "-o", scratch], input=modern, text=True, check=True)
    return subprocess.check_output(["spirv-cross", scratch, "--version", "330", "--no-es",
                                    "--no-420pack-extension", "--force-temporary"], text=True)


def truncated(literal):
    bits, = struct.unpack("I", struct.pack("f", float(literal[0])))
    return f"{struct.unpack('f', struct.pack('I', bits & ~0x7F))[0]:.9e}"


def cut_statement(line, types):
    found = re.fullmatch(r"(\s+(?:\w+ )?(_\d+) = )(.*);", line)
    if not found or not re.fullmatch(r"float|int|i?vec\d", types[found[2]]):
        assert not re.search(r" [-+*/%]=? ", line), f"an operation would escape: {line}"
        return line
    value = re.sub(r"\b(floor|dot|cross|length|mix)\(", r"cut_\1(", found[3])
    assert not re.search(NOT_MODELLED, value), f"arithmetic.glsl lacks {value}"
    assert len(re.findall(r" [-+*/%] ", value)) <= 1, f"an operation would escape: {line}"
    if " / " in value:
        top, bottom = value.split(" / ")
        value = f"{types[found[2]]}(cut({top} * reciprocal({bottom})))"
    return f"{found[1]}cut({value});"


def shield_indices(body):
    """In a loop that it does not unroll, Mesa 22 may step the counter before a store at it."""
    return re.sub(r"\[([a-z]\w*)\]", r"[max(\1, 0)]", body)


def rewrite(text, rounding):
    text = re.sub(r"(?<![\w.])\d+\.\d+(e[-+]?\d+)?", truncated, text)
    start = re.search(r"^\w.*\)\n\{", text, re.M).start()
    declarations, body = text[:start], text[start:]
    inputs = re.findall(r"^(uniform|in) (?:float|vec\d) (\w+)(\[?)", text, re.M)
    for qualifier, name, size in inputs:
        use = rf"(?<![\w.]){name}\b" + (r"\[\w+\]" if size else "")
        body = re.sub(use, r"chop(\g<0>)" if qualifier == "uniform" else r"cut(\g<0>)", body)

    with open(os.path.join(os.path.dirname(__file__), "arithmetic.glsl")) as file:
        template = file.read().replace("NEAREST", str(rounding == "nearest").lower())
    arithmetic = "".join(re.sub(r"\b[TUI]\b", lambda word: names["TUI".index(word[0])], template)
                         for names in SIZES)
    types = {name: kind for kind, name in re.findall(r"(?!return)\b(\w+) (_\d+)\b", text)}
    lines = [cut_statement(line, types) for line in body.split("\n")]
    return declarations + TOTALS + arithmetic + shield_indices("\n".join(lines))


def main(rounding, output):
    scratch = f"{output}.{os.getpid()}"
    text = rewrite(single_operations(sys.stdin.read(), scratch), rounding)
    with open(scratch, "w") as file:
        file.write(text)
    os.replace(scratch, output)


main(*sys.argv[1:])
