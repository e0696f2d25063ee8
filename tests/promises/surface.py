"""surface.py PROGRAM: prints all that programs and scripts may rely on, a fact to a line."""
import json
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "src/include"
X86 = {"x86-64": ["-m64"], "i386": ["-m32"], "win32": ["-m32", "-malign-double"]}
SUMMARIES = ["lbm cylinder --size 110x20", "nbody plummer --bodies 9", "pic landau --particles 999"]


def output(*command, **options):
    return subprocess.run(command, check=True, text=True, capture_output=True, **options).stdout


def values_of(expressions, flags):
    """From the compiler's assembly, so that nothing has to be linked for another system."""
    text = "#include <fragmill/fragmill.h>\n#include <fragmill/mersenne.h>\n"
    text += f"int values[] = {{ {', '.join(expressions)} }};"
    code = output("cc", *flags, "-ffreestanding", f"-I{INCLUDE}", "-xc", "-S", "-o-", "-",
                  input=text)
    return re.findall(r"\.(?:long|word)\s+(-?\d+)", code)[:len(expressions)]


def library():
    text = "".join(path.read_text() for path in sorted(INCLUDE.glob("fragmill/*.h")))
    text = re.sub(r"/\*.*?\*/|^static [^\n]*__attribute__.*?;", "", text, flags=re.S | re.M)
    for declaration in re.findall(r"^(?:FM_API|static inline|typedef int) [^;{]*", text, re.M):
        yield " ".join(declaration.split())
    for macro in sorted(set(re.findall(r"#define (FM_\w+)", text))):
        yield f"macro {macro}"
    constants = re.findall(r"\bFM_\w+", " ".join(re.findall(r"enum \w* ?{(.*?)}", text, re.S)))
    for name, value in zip(constants, values_of(constants, [])):
        yield f"{name} = {value}"
    members = [(name, kind.strip(), member.strip())
               for name, body in re.findall(r"struct (\w+) {(.*?)}", text, re.S)
               for kind, names in re.findall(r"((?:const )?\w+ )([^;]+);", body)
               for member in names.split(",")]
    for system, flags in X86.items() if platform.machine() == "x86_64" else ():
        offsets = [f"offsetof({name}, {re.search(r'[a-z_0-9]+', member)[0]})"
                   for name, _, member in members]
        for (name, kind, member), offset in zip(members, values_of(offsets, flags)):
            yield f"{system}: {name} has {kind} {member} at {offset}"
        # The rest start with their size, and so may grow.
        fixed = sorted({m[0] for m in members} - {m[0] for m in members if m[2] == "size"})
        for name, size in zip(fixed, values_of([f"sizeof({name})" for name in fixed], flags)):
            yield f"{system}: {name} takes {size} bytes"


def program(path):
    for command in re.findall(r"^  (\w+)  ", output(path, "--help"), re.M):
        text = re.sub("Example:.*?\n\n", "", output(path, command, "--help"), flags=re.S)
        for option in sorted(set(re.findall(r"[ \[](--[a-z][a-z0-9-]*)", text))):
            yield f"fragmill {command} {option}"
    for command in SUMMARIES:
        with tempfile.TemporaryDirectory() as folder:
            summary = output(path, *command.split(), "--steps", "1", "-o", folder, "--json")
            job = command.split()[0]
            yield from (f"{job} writes {file.name}" for file in sorted(Path(folder).iterdir()))
            yield from (f"{job}'s summary has {key}" for key in sorted(json.loads(summary)))


if __name__ == "__main__":
    print(*library(), *program(sys.argv[1]), sep="\n")
