"""sharpen.py IN.png OUT.png: an unsharp mask, applied to the picture's Fourier transform."""
import sys

import numpy as np
from PIL import Image  # type: ignore[import]

import fragmill as fm


def sharpened(picture: fm.Array, sigma: float = 2, amount: float = 1) -> fm.Array:
    """Of (height, width, channels). As in any transform, opposite edges meet."""
    height, width = picture.shape[:2]
    squares = fm.fft.fftfreq(height)[:, None] ** 2 + fm.fft.rfftfreq(width) ** 2
    gain = 1 + amount * (1 - fm.exp(-2 * (fm.pi * sigma) ** 2 * squares))
    spectrum = fm.fft.rfftn(picture, axes=(0, 1)) * gain[..., None]
    return fm.fft.irfftn(spectrum, s=(height, width), axes=(0, 1))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    photo = fm.asarray(np.asarray(Image.open(sys.argv[1]).convert("RGB"), np.float32))
    result = fm.round(fm.clip(sharpened(photo), 0, 255))
    Image.fromarray(np.asarray(result, np.uint8)).save(sys.argv[2])
