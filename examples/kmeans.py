"""Finds clusters by Lloyd's k-means. Run it, or import kmeans."""
import fragmill as fm


def kmeans(points: fm.Array, centres: fm.Array, rounds: int = 20) -> tuple[fm.Array, fm.Array]:
    """Moves the centres, and gives them with each point's label."""
    for _ in range(rounds):
        # The distances are never stored: each is made where the sum needs it.
        labels = fm.argmin(fm.sum((points[:, None] - centres) ** 2, axis=2), axis=1)
        counts = fm.bincount(labels, minlength=len(centres))[:, None]
        sums = fm.zeros_like(centres)
        fm.scatter_add(sums, labels, points)
        centres = fm.where(counts > 0, sums / counts, centres)
    return centres, labels


if __name__ == "__main__":
    random = fm.random.default_rng(1)
    truth = fm.asarray([[-4.0, 0], [0, 5], [5, -1]])
    cloud = truth[random.integers(3, size=30_000)] + random.normal(size=(30_000, 2))
    print(fm.round(kmeans(cloud, truth / 5)[0], 1))
