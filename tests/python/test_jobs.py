"""fm.Kernel and the jobs, against NumPy, theory and the command line."""
import warnings

import numpy as np
import pytest

import bodies
import fragmill as fm
from python.checks import check, numbers


def test_a_kernel_in_the_language(device):
    kernel = fm.Kernel("""uniform vec2 weights; uniform mat2 turn;
        void kernel() { sum = dot(weights, vec2(x(), y())); first = (turn * vec2(x(), y())).x; }""",
                       "x y", ["sum", "first"])
    assert kernel.uniforms == {"weights": "vec2", "turn": "mat2"}
    x, y = numbers((3, 5)), numbers((5, 3), "int32", 1)
    total, first = kernel(x, y=fm.asarray(y).T, weights=(2, 3), turn=[[1, 2], [3, 4]])
    check(total, 2 * x + 3 * y.T)
    check(first, x + 2 * y.T)


def test_steps_until(gl3):
    down = fm.Kernel("#version 130\nvoid kernel() { z = max(x() - 1, 0); }", "x", feed={"z": "x"})
    x = fm.asarray([2, 5])
    check(down(x, steps=3), [0, 2])
    check(down(x, until="z"), [0, 0])
    assert down.steps_made == 5 and x.tolist() == [2, 5]


def test_mistakes_with_kernels(gl3):
    assert "kernel:1:" in str(pytest.raises(fm.KernelError, fm.Kernel, "void kernel() { z = q; }"))
    kernel = fm.Kernel("void kernel() { z = x(thread.x + 1); }", "x")
    pytest.raises(IndexError, kernel, [1.0, 2])
    pytest.raises(OverflowError, kernel, [2**24 + 1, 0], shape=1)
    pytest.raises(TypeError, kernel)
    pytest.raises(TypeError, kernel, [1.0], a=1)
    pytest.raises(ValueError, fm.Kernel, "void kernel() { z = x(); }", "x", edges={"y": "wrap"})


def test_a_flow_is_the_commands(fragmill, gl3):
    command = fragmill.flow("cavity", "--size", "24x24", "--re", 20, "--steps", 300)
    flow = fm.WindTunnel(scene="cavity", shape=(24, 24), reynolds=20).step(100).step(200)
    assert flow.steps == 300
    np.testing.assert_allclose(flow.velocity, command.velocity, atol=1e-6)
    np.testing.assert_allclose(flow.speed, np.hypot(*flow.velocity.transpose(2, 0, 1)), atol=1e-6)


def test_a_mask_in_the_tunnel(gl3):
    y, x = np.mgrid[:40, :96]
    wing = (abs(y - 20 + (x - 30) * 0.4) < 2) & (abs(x - 30) < 7)
    with pytest.warns(fm.DeviceWarning, match="9 cells across"):
        flows = [fm.WindTunnel(mask, reynolds=15).step(600) for mask in (wing, wing[::-1])]
    assert (flows[0].solid == wing).all() and not flows[0].velocity[wing].any()
    up, down = (flow.forces() for flow in flows)
    assert up.drag == pytest.approx(down.drag, 0.02) and up.drag > 0
    assert up.lift == pytest.approx(-down.lift, 0.05) and up.lift > 0
    assert up.history[-1, 0] <= flows[0].time
    velocity, density = flows[0].to_arrays()
    assert velocity.shape == (40, 96, 2) and float(density[~wing].mean()) == pytest.approx(1, 0.05)
    for options in {"obstacle": [1, 0]}, {"obstacle": wing * np.nan}, {"scene": {"speling": 1}}:
        pytest.raises((ValueError, OSError), fm.WindTunnel, **options)


def test_bodies_in_three_dimensions(fragmill, gl3):
    path = fragmill.folder / "box.stl"
    path.write_bytes(bodies.binary_stl(bodies.box((1, 2, 3))))
    command = fragmill.flow("tunnel", "--obstacle", path, "--size", "30x26x20", "--length", 10,
                            "--re", 20, "--angle", 10, "--steps", 40)
    options = {"shape": (20, 26, 30), "length": 10, "reynolds": 20, "angle": 10}
    with warnings.catch_warnings(action="ignore"):
        flows = [fm.WindTunnel(path, **options).step(40),
                 fm.WindTunnel(triangles=bodies.box((1, 2, 3), 1e9), **options).step(40)]
        from_mask = fm.WindTunnel(flows[0].solid, reynolds=20)
    for flow in flows:
        np.testing.assert_allclose(flow.velocity, command.velocity, atol=1e-6)
        assert flow.forces().moment[2] == pytest.approx(command.moment_z, rel=1e-3)
        assert flow.area == pytest.approx(command.reference_area)
        assert flow.blockage == pytest.approx(command.blockage)
    assert np.array_equal(from_mask.solid, flow.solid) and flow.vorticity.shape == (20, 26, 30, 3)
    velocity, density = flow.to_arrays()
    check(velocity, flow.velocity, 1e-7)
    check(density, flow.density, 1e-6)
    pytest.raises(ValueError, flow.medium)


def test_a_porous_medium(gl3):
    y = np.mgrid[:24, :24][0]
    medium = fm.WindTunnel(y < 12, scene="porous").run().medium()
    assert medium.porosity == 0.5 and medium.permeability == pytest.approx(12**2 / 24, rel=0.005)


def test_keplers_orbit(gl3):
    speed = np.sqrt(1.5)  # at perihelion, for a = 2 and e = 0.5
    orbit = fm.NBody([1, 1e-9], [[0, 0, 0], [1, 0, 0]], [[0, 0, 0], [0, speed, 0]],
                     dt=np.pi * 2**1.5 / 300)
    before = sum(orbit.energy())
    np.testing.assert_allclose(orbit.step(300).positions[1], [-3, 0, 0], atol=2e-3)
    assert sum(orbit.energy()) == pytest.approx(before, 1e-3)
    check(orbit.to_arrays()[1], orbit.velocities, 1e-6)


def test_a_plasma_is_the_commands(fragmill, gl3):
    command = fragmill.simulate("pic", "two-stream", "--steps", 20)
    plasma = fm.Plasma("two-stream").step(20)
    np.testing.assert_allclose(plasma.field, command.field_grid, atol=1e-5)
    check(plasma.to_arrays()[0], plasma.field)


def test_coles_factor(gl3):
    assert fm.trial_factor(67, 1, 30) == [193707721]
    pytest.raises(ValueError, fm.trial_factor, 68, 1, 30)


def test_advice_names_pythons_arguments(gl3):
    with pytest.raises(ValueError, match=r"shape=\(\d+, \d+\) would be stable.* smagorinsky=0.14"):
        fm.WindTunnel(scene="cavity", shape=(16, 16), reynolds=1e4)
    with pytest.raises(fm.KernelError, match="z = --g;"):
        fm.Kernel("void kernel() { z = --g; }")
