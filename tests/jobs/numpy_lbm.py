"""Lattice Boltzmann from the textbook formulas, in float64, for scenes in lattice units.

It shares no algebra with the shaders: whole populations, Guo's force term, an equilibrium that is
solved for from Maxwell's moments, and sides that are a layer of ghost cells.
Arrays are indexed [x, y] or [x, y, z] here, and turned round at the end.
"""
import itertools

import numpy as np

SIDES = [("left", "right"), ("bottom", "top"), ("back", "front")]


class Lattice:
    def __init__(self, dimensions):
        self.e = np.array([e for e in itertools.product((0, 1, -1), repeat=dimensions)
                           if np.count_nonzero(e) < 3])
        # As many moments as there are populations: each has powers 0, 1 or 2 of x, y and z.
        self.powers = self.e % 3
        self.from_moments = np.linalg.inv((self.e[None] ** self.powers[:, None]).prod(-1)).T
        self.w = self.equilibrium(np.array(1.0), np.zeros(dimensions))
        self.back = self.mirrored(range(dimensions))

    def mirrored(self, axes):
        signs = [-1 if axis in axes else 1 for axis in range(self.e.shape[1])]
        return [self.e.tolist().index(e) for e in (self.e * signs).tolist()]

    def populations(self, density, u, flux):
        """Those of Maxwell's distribution, to second order, with this excess of momentum flux."""
        moments = []
        for powers in self.powers:
            odd, squared = np.flatnonzero(powers == 1), np.flatnonzero(powers == 2)
            even = density + 3 * sum(flux[..., a, a] for a in squared)
            moment = (even if len(odd) == 0 else u[..., odd[0]] if len(odd) == 1
                      else flux[..., odd[0], odd[1]])
            moments.append(moment / 3**len(squared))
        return np.stack(moments, -1) @ self.from_moments

    def equilibrium(self, density, u):
        return self.populations(density, u, u[..., :, None] * u[..., None, :])


class Flow:
    def __init__(self, scene):
        self.scene, self.size = scene, scene["size"]
        self.dimensions = len(self.size)
        self.lattice = Lattice(self.dimensions)
        self.force = self.vector(scene.get("force", ()))
        self.sides = {}
        for axis, end in np.ndindex(self.dimensions, 2):
            side = scene.get("sides", {}).get(SIDES[axis][end], "wall")
            side = {"type": side} if isinstance(side, str) else side
            self.sides[axis, end] = {"pressure": 0, "added": 0, "lasting": 0, **side,
                                     "velocity": self.vector(side.get("velocity", ()))}
        places = np.stack(np.indices(self.size), -1) + 0.5
        self.level = np.full(self.size, 2.0)
        for ball in scene.get("obstacles", []):
            distance = np.linalg.norm(places - ball["centre"], axis=-1)
            self.level = np.minimum(self.level, distance - ball["diameter"] / 2)
        if scene.get("walls") == "staircase":
            self.level = np.where(self.level < 0, -1.0, 1.0)
        self.solid = self.level < 0
        self.links = {(at, i): link for at in np.ndindex(*self.size) if not self.solid[at]
                      for i in range(len(self.lattice.e)) if (link := self.blocker(at, i))}
        self.still = self.lattice.w * (1 + 1.5 * self.lattice.e @ self.force)
        self.f = np.tile(self.still, (*self.size, 1))
        self.steps = 0

    def vector(self, numbers):
        return np.r_[numbers, np.zeros(self.dimensions - len(numbers))]

    def profile(self, side, across, at, e):
        share = (np.add(at, 0.5) - e / 2) / self.size
        if side.get("profile") != "parabolic":
            return 1
        along = np.delete(range(self.dimensions), across)
        # The links sample each parabola at its cells' centres or edges, so its mean is not quite 1.
        excess = 0.5 / np.take(self.size, along)**2
        mean = sum(6 * w * np.prod(1 + excess * np.where(way[along], -2, 1))
                   for way, w in zip(self.lattice.e, self.lattice.w) if way[across] == 1)
        return np.prod(6 * share[along] * (1 - share[along])) / mean

    def entry(self, at, step):
        """The share of a step from a cell at which it enters a sphere, or infinity."""
        shares = [np.inf]
        for ball in self.scene.get("obstacles", []) if self.dimensions == 3 and step.any() else []:
            start = np.add(at, 0.5) - ball["centre"]
            if np.linalg.norm(start) < ball["diameter"] / 2 + 2:
                roots = np.roots([step @ step, 2 * start @ step,
                                  start @ start - ball["diameter"]**2 / 4])
                shares += [root.real for root in roots if root.imag == 0 and 0 < root.real <= 1]
        return min(shares)

    def blocker(self, at, i):
        """What a population meets on its way here in direction i: a side, an obstacle or None."""
        e, closed, outlet = self.lattice.e[i], [], False
        source, sent = at - e, e.copy()
        for axis in np.flatnonzero((source < 0) | (source >= self.size)):
            side = self.sides[axis, int(source[axis] > 0)]
            source[axis] = (source[axis] % self.size[axis] if side["type"] == "periodic"
                            else at[axis])
            sent[axis] *= -1 if side["type"] == "slip" else 1
            outlet |= side["type"] == "outlet"
            if side["type"] in ("wall", "inlet"):
                closed.append(self.profile(side, axis, at, e) * side["velocity"])
        if closed:
            return {"u": closed[0] * np.array_equal(closed[0], closed[-1])}
        q = self.entry(at, -e)
        if q > 0.5 and (source != at - e).any():  # the link's other half is at its source
            far = np.inf if outlet else self.entry(source, sent)
            q = min(q, 1 - far) if far <= 0.5 else np.inf
        if q <= 1:
            return {"q": 0.5 if self.scene.get("walls") == "staircase" else max(0.01, q)}
        here, there = self.level[at], self.level[tuple(source)]
        if there < 0:
            return {"q": max(0.01, here / (here - there))}
        return {"outlet": True} if outlet else None

    def ramp(self, shortest=1):
        t = min(1, (self.steps + 1) / max(shortest, self.scene["ramp_steps"]))
        return t * t * (3 - 2 * t)

    def outlets(self):
        return {key: side for key, side in self.sides.items() if side["type"] == "outlet"}

    def missing_density(self, axis, end):
        """In the layer of cells along an outlet."""
        side, w = self.sides[axis, end], self.lattice.w
        layer, inward = np.take(self.f, [-end], axis), np.eye(self.dimensions)[axis] * (-1)**end
        i = self.lattice.e.tolist().index(inward.tolist())
        backflow = np.maximum(0, layer[..., i] - layer[..., self.lattice.back[i]]) / (6 * w[i])
        drives = inward @ self.force > 0 or any(
            other["pressure"] < side["pressure"] for other in self.outlets().values())
        wanted = 1 + 3 * self.ramp() * side["pressure"] + side["added"]
        return 2 * (wanted - 1.5 * backflow**2 * (not drives) - layer.sum(-1))

    def with_ghosts(self):
        f = self.f
        for axis in range(self.dimensions):
            layers = []
            for end in (0, 1):
                kind = self.sides[axis, end]["type"]
                layer = np.take(f, [end - 1 if kind == "periodic" else -end], axis)
                if kind == "slip":
                    layer = layer[..., self.lattice.mirrored([axis])]
                layers.append(layer)
            f = np.concatenate([layers[0], f, layers[1]], axis)
        return f

    def stream(self):
        e, w, back = self.lattice.e, self.lattice.w, self.lattice.back
        padded, inner = self.with_ghosts(), (slice(1, -1),) * self.dimensions
        pulled = np.stack([np.roll(padded[..., i], e[i], range(self.dimensions))[inner]
                           for i in range(len(e))], -1)
        for axis, end in self.outlets():
            layer = (slice(None),) * axis + ([-end],)
            comes_in = e[:, axis] == (-1)**end
            pulled[layer] += self.missing_density(axis, end)[..., None] * w * comes_in
        arrived, self.drag, self.moment = pulled.copy(), np.zeros(3), np.zeros(3)
        for (at, i), link in self.links.items():
            own, sent = self.f[at], self.f[at][back[i]]
            if "q" in link:
                q = 0.5 if (at, back[i]) in self.links else link["q"]
                extra = (0.5 - q) / (0.5 + q) * (pulled[at][back[i]] - own[i])
                arrived[at][i] = sent + extra
                arrived[at][0] -= extra
                force = -np.r_[e[i], 0][:3] * (2 * sent + extra - 2 * w[i])
                arm = np.r_[np.add(at, 0.5) - self.scene["obstacles"][0]["centre"], 0][:3]
                self.drag += force
                self.moment += np.cross(arm, force)
            elif "u" in link:
                arrived[at][i] = sent + 6 * w[i] * self.ramp() * (e[i] @ link["u"])
        arrived[self.solid] = self.still[back]
        return arrived

    def collide(self, f):
        e, back, unit = self.lattice.e, self.lattice.back, np.eye(self.dimensions)
        self.density, self.velocity = f.sum(-1), f @ e + self.force / 2
        source = 3 * self.lattice.w * (e @ self.force)
        excess = f + source / 2 - self.lattice.equilibrium(self.density, self.velocity)
        stress = np.einsum("...i,ia,ib->...ab", excess, e, e)
        stress -= np.einsum("...cc,ab->...ab", stress, unit / self.dimensions)
        tau, constant = 3 * self.scene["viscosity"] + 0.5, self.scene.get("smagorinsky", 0)
        size = np.sqrt(2 * (stress**2).sum((-1, -2)))[..., None]
        tau = (tau + np.sqrt(tau**2 + 18 * constant**2 * size)) / 2
        odd_tau = np.minimum(0.5 + 3 / 16 / (tau - 0.5), 2.5)
        even, odd = (excess + excess[..., back]) / 2, (excess - excess[..., back]) / 2
        shear = self.lattice.populations(0 * self.density, 0 * self.velocity, stress)
        kept = {"bgk": (1 - 1 / tau) * excess,
                "trt": (1 - 1 / tau) * even + (1 - 1 / odd_tau) * odd,
                "regularised": (1 - 1 / tau) * shear}[self.scene["collision"]]
        return f + source - excess + kept

    def let_sound_out(self):
        """As docs/fluids.md has it, for outlets that each face an inlet or none."""
        moves = any(side["velocity"].any() for side in self.sides.values())
        if len({side["pressure"] for side in self.outlets().values()}) > 1 or (
                not moves and self.force.any()):
            return
        for (axis, end), side in self.outlets().items():
            if self.size[axis] < 8:
                continue
            u, density, solid, inlet_solid = (np.take(field, place, axis) for field, place in [
                (self.velocity[..., axis], [2, -3][end]), (self.density, [2, -3][end]),
                (self.solid, [2, -3][end]), (self.solid, end - 1)])
            outward = (-1)**(end + 1)
            stream = outward * self.sides[axis, 1 - end]["velocity"][axis]
            stream *= self.ramp(4 * self.size[axis]) * (~inlet_solid).sum() / (~solid).sum()
            excess = outward * u - stream
            wave = (density - 1 + 3**0.5 * excess - 3 * outward * u * excess)[~solid].mean()
            side["lasting"] += (wave - side["lasting"]) * 8 / (8 * 3**0.5 * self.size[axis])
            side["added"] = (wave - side["lasting"]) / 2

    def run(self):
        for _ in range(self.scene["steps"]):
            self.f = self.collide(self.stream())
            self.steps += 1
            if self.steps % 8 == 0:
                self.let_sound_out()
        self.stream()
        self.velocity[self.solid], self.density[self.solid] = 0, 1
        turned = *range(self.dimensions)[::-1], self.dimensions
        self.velocity, self.density = self.velocity.transpose(turned), self.density.T
        return self
