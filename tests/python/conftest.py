"""Each profile's device is opened once."""
import os
import sys

import pytest
from conftest import BUILD
from hypothesis import HealthCheck, Phase, settings

PROFILES = ["gl3", "gl2", "sm2", "rgba8"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None,
    max_examples=int(os.environ.get("FRAGMILL_EXAMPLES", 8)),
    phases=[Phase.explicit, Phase.generate, Phase.shrink], suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def open_device(shared):
    """Mesa reads its variables once, and they must not reach the programs of other tests."""
    import fragmill as fm
    devices = {}

    def opened(profile, limits=""):
        if (profile, limits) not in devices:
            with pytest.MonkeyPatch.context() as patch:
                for name, value in {"GALLIVM_PERF": "nopt", "LP_NUM_THREADS": "0",
                                    "MESA_SHADER_CACHE_DIR": str(shared / "mesa"),
                                    **os.environ, "FRAGMILL_LIMITS": limits}.items():
                    patch.setenv(name, value)
                patch.delenv("DISPLAY", raising=False)
                devices[profile, limits] = fm.Device(profile=profile)
        fm.set_device(devices[profile, limits])
        return devices[profile, limits]

    return opened


@pytest.fixture(params=[*PROFILES, "gl3 tuned", *(
    pytest.param(f"{name} tuned", marks=pytest.mark.full_size) for name in ("gl2", "sm2"))])
def device(request, open_device):
    """A tuned one starts with the shaders that long work gets: fixed shapes, and four lanes."""
    profile, _, is_tuned = request.param.partition(" ")
    return open_device(profile, "untuned_work=0" if is_tuned else "")


@pytest.fixture
def gl3(open_device):
    return open_device("gl3")


@pytest.fixture
def python(fragmill):
    """Runs a program's text in an interpreter of its own."""
    def run(text, **options):
        (fragmill.folder / "program.py").write_text(
            "import numpy as np\nimport fragmill as fm\n" + text)
        environment = {"PYTHONPATH": str(BUILD / "python"), **options.pop("env", {})}
        return fragmill.program(sys.executable, "program.py", env=environment, **options)

    return run
