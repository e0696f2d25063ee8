"""Lattice Boltzmann from the textbook formulas, in float64, for scenes in lattice units.

It shares no algebra with the shaders: whole populations, Guo's force term and Hermite tensors.
"""
import numpy as np

E = np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)])
W = np.array([4 / 9] + [1 / 9] * 4 + [1 / 36] * 4)
BACK = [0, 3, 4, 1, 2, 7, 8, 5, 6]
HERMITE = E[:, :, None] * E[:, None, :] - np.eye(2) / 3


def equilibrium(density, u):
    along = u @ E.T
    return W * (density[..., None] + 3 * along + 4.5 * along**2 - 1.5 * (u**2).sum(-1)[..., None])


class Flow:
    def __init__(self, scene):
        self.scene = scene
        self.width, self.height = scene["size"]
        self.force = np.array(scene.get("force", (0.0, 0.0)))
        self.sides = {name: {"type": side} if isinstance(side, str) else side for name, side in
                      {**dict.fromkeys(("left", "right", "bottom", "top"), "wall"),
                       **scene.get("sides", {})}.items()}
        y, x = np.mgrid[:self.height, :self.width] + 0.5
        self.level = np.full(x.shape, 2.0)
        for circle in scene.get("obstacles", []):
            distance = np.hypot(x - circle["centre"][0], y - circle["centre"][1])
            self.level = np.minimum(self.level, distance - circle["diameter"] / 2)
        if scene.get("walls") == "staircase":
            self.level = np.where(self.level < 0, -1.0, 1.0)
        self.solid = self.level < 0
        self.links = {(y, x, i): link for y, x, i in np.ndindex(*x.shape, 9)
                      if not self.solid[y, x] and (link := self.blocker(x, y, i))}
        self.f = np.tile(W, (self.height, self.width, 1))
        self.steps = 0

    def blocker(self, x, y, i):
        """What a population meets on its way here in direction i: a side, an obstacle or None."""
        source, crossed = [x - E[i, 0], y - E[i, 1]], []
        for axis, names in enumerate((("left", "right"), ("bottom", "top"))):
            count = self.scene["size"][axis]
            if self.sides[names[0]]["type"] == "periodic":
                source[axis] %= count
            elif not 0 <= source[axis] < count:
                side = self.sides[names[int(source[axis] > 0)]]
                place = ((y, x)[axis] + 0.5 - E[i, 1 - axis] / 2) / self.scene["size"][1 - axis]
                profile = 6 * place * (1 - place) if side.get("profile") == "parabolic" else 1
                crossed.append({**side, "u": profile * np.array(side.get("velocity", (0, 0)))})
        crossed = [side for side in crossed if side["type"] != "outlet"] or crossed
        if crossed:
            agree = np.array_equal(crossed[0]["u"], crossed[-1]["u"])
            return {**crossed[0], "u": crossed[0]["u"] * agree}
        here, there = self.level[y, x], self.level[source[1], source[0]]
        return {"type": "obstacle", "q": max(0.01, here / (here - there))} if there < 0 else None

    def stream(self):
        f = self.f
        pulled = np.stack([np.roll(f[..., i], E[i, ::-1], (0, 1)) for i in range(9)], -1)
        arrived, drag = pulled.copy(), np.zeros(2)
        t = min(1, (self.steps + 1) / max(1, self.scene["ramp_steps"]))
        ramp = t * t * (3 - 2 * t)
        for (y, x, i), link in self.links.items():
            own, sent = f[y, x], f[y, x, BACK[i]]
            if link["type"] == "outlet":
                rest = equilibrium(np.array(1 + 3 * ramp * link.get("pressure", 0)), own @ E)
                arrived[y, x, i] = rest[i] + rest[BACK[i]] - sent
                arrived[y, x, i] -= 9 * W[i] * max(0, own @ E @ E[i])**2
            elif link["type"] == "obstacle":
                q = 0.5 if (y, x, BACK[i]) in self.links else link["q"]
                arrived[y, x, i] = sent + (0.5 - q) / (0.5 + q) * (pulled[y, x, BACK[i]] - own[i])
                drag -= E[i] * (arrived[y, x, i] + sent - 2 * W[i])
            else:
                arrived[y, x, i] = sent + 6 * W[i] * ramp * (E[i] @ link["u"])
        arrived[self.solid] = W
        return arrived, drag

    def collide(self, f):
        self.density, self.velocity = f.sum(-1), f @ E + self.force / 2
        source = 3 * W * (E @ self.force)
        excess = f + source / 2 - equilibrium(self.density, self.velocity)
        stress = np.einsum("yxi,iab->yxab", excess, HERMITE)
        stress -= np.einsum("yxcc,ab->yxab", stress, np.eye(2) / 2)
        tau, constant = 3 * self.scene["viscosity"] + 0.5, self.scene.get("smagorinsky", 0)
        size = np.sqrt(2 * (stress**2).sum((2, 3)))[..., None]
        tau = (tau + np.sqrt(tau**2 + 18 * constant**2 * size)) / 2
        odd_tau = np.minimum(0.5 + 3 / 16 / (tau - 0.5), 2.5)
        even, odd = (excess + excess[..., BACK]) / 2, (excess - excess[..., BACK]) / 2
        kept = {"bgk": (1 - 1 / tau) * excess,
                "trt": (1 - 1 / tau) * even + (1 - 1 / odd_tau) * odd,
                "regularised": (1 - 1 / tau) * 4.5 * W * np.einsum("yxab,iab->yxi", stress, HERMITE)
                }[self.scene.get("collision", "regularised")]
        return f + source - excess + kept

    def run(self):
        for _ in range(self.scene["steps"]):
            self.f = self.collide(self.stream()[0])
            self.steps += 1
        self.velocity[self.solid], self.density[self.solid] = 0, 1
        self.drag = self.stream()[1]
        return self
