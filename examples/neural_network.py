"""A network with one hidden layer learns to tell three spirals apart."""
import fragmill as fm

Layers = list[fm.Array]  # weights and biases by turns


def spirals(count: int, random: fm.random.Generator) -> tuple[fm.Array, fm.Array]:
    labels, radius = fm.arange(count) % 3, random.uniform(0.1, 1, count)
    angle = 2 * fm.pi / 3 * labels + 4 * radius + random.normal(0, 0.15, count)
    return radius[:, None] * fm.stack([fm.cos(angle), fm.sin(angle)], axis=1), labels


def new_layers(width: int, random: fm.random.Generator) -> Layers:
    return [random.normal(0, 2, (2, width)), random.normal(0, 1, width),
            random.normal(0, width**-0.5, (width, 3)), fm.zeros(3)]


def forward(layers: Layers, x: fm.Array) -> tuple[fm.Array, fm.Array]:
    """The hidden layer, and each label's probability."""
    hidden = fm.tanh(x @ layers[0] + layers[1])
    scores = hidden @ layers[2] + layers[3]
    odds = fm.exp(scores - scores.max(axis=1, keepdims=True))
    return hidden, odds / odds.sum(axis=1, keepdims=True)


def train(layers: Layers, x: fm.Array, labels: fm.Array, steps: int, rate: float = 0.5) -> None:
    """Gradient descent on the cross-entropy."""
    wanted = labels[:, None] == fm.arange(3)
    for _ in range(steps):
        hidden, probabilities = forward(layers, x)
        error = (probabilities - wanted) / len(x)
        hidden_error = error @ layers[2].T * (1 - hidden**2)
        slopes = x.T @ hidden_error, hidden_error.sum(axis=0), hidden.T @ error, error.sum(axis=0)
        for layer, slope in zip(layers, slopes):
            layer -= rate * slope


if __name__ == "__main__":
    generator = fm.random.default_rng(0)
    network = new_layers(32, generator)
    train(network, *spirals(600, generator), steps=500)
    unseen, answers = spirals(600, generator)
    print(f"{fm.mean(forward(network, unseen)[1].argmax(axis=1) == answers):.0%} are right")
