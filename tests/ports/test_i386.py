"""The 32-bit program on a processor with no SSE2. `make test-ports` runs the quick tests on it."""
import re

import pytest

pytestmark = pytest.mark.ports


def test_no_instruction_uses_a_vector_register(fragmill):
    code = fragmill.program("objdump", "-d", fragmill.build / "i386/fragmill").stdout
    assert "elf32-i386" in code and "<fm_sgemm>:" in code
    assert not re.findall(r".*(?:%[xyz]?mm\d|\t(?:[lms]fence|movnti|fisttp)).*", code)


def test_it_starts_on_a_pentium_3(fragmill):
    (fragmill.folder / "a.csv").write_text("1.5,2\n3,4\n")
    result = fragmill.program("qemu-i386", "-cpu", "pentium3", fragmill.build / "i386/fragmill",
                              "matmul", "a.csv", "a.csv", "-o", "-", "--device", "softpipe",
                              env={"GALLIUM_DRIVER": "softpipe", "DRAW_USE_LLVM": "0"})
    assert result.stdout == "8.25,11\n16.5,22\n"
