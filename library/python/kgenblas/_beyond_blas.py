"""Scaled copies of matrices, and convolutions."""

from functools import lru_cache

from ._apply import AnyArray, apply, empty, shape_of
from ._native import options, rare

Pair = int | tuple[int, int]
"""One value for both axes, or one down and one across."""


def omatcopy(alpha: complex, a: AnyArray, b: AnyArray, *, trans: str = "N") -> AnyArray:
    """b = alpha * a. With `trans`, or arrays in two orders, it transposes."""
    return apply(b"omatcopy", options(alpha, 0, False, trans), (a, b))


def _both(value: Pair) -> tuple[int, int]:
    down, across = value if isinstance(value, tuple) else (value, value)
    return down, across


@lru_cache(maxsize=256)
def _window(padding: Pair, stride: Pair, dilation: Pair, flip: bool) -> bytes:
    return options(rest=rare(bool(flip), 0, 0, *_both(padding), *_both(stride), *_both(dilation)))


@lru_cache(maxsize=256)
def _places(
    sides: tuple[int, ...], taps: tuple[int, ...], padding: Pair, stride: Pair, dilation: Pair
) -> tuple[int, ...]:
    """How often the window fits down and across. The library refuses a stride of 0, and the wrong number of axes."""
    return tuple(
        max(side + 2 * pad - spread * (count - 1) - 1, 0) // max(step, 1) + 1
        for side, count, pad, step, spread in zip(
            sides, taps, _both(padding), _both(stride), _both(dilation), strict=False
        )
    )


def im2col(
    image: AnyArray,
    window: Pair,
    out: AnyArray | None = None,
    *,
    padding: Pair = 0,
    stride: Pair = 1,
    dilation: Pair = 1,
    flip: bool = False,
) -> AnyArray:
    """From an image (channels, height, width), the patches (channels, *window, places down, places across)."""
    taps = _both(window)
    if min(taps) < 1:
        raise ValueError(f"the window must be at least 1 x 1, not {taps}")
    if out is None:
        shape = shape_of(image)
        out = empty(image, (*shape[:1], *taps, *_places(shape[1:], taps, padding, stride, dilation)))
    elif shape_of(out)[1:3] != taps:
        raise ValueError(f"out of {out.shape} does not hold windows of {taps}")
    return apply(b"im2col", _window(padding, stride, dilation, flip), (image, out))


def col2im(
    patches: AnyArray, image: AnyArray, *, padding: Pair = 0, stride: Pair = 1, dilation: Pair = 1, flip: bool = False
) -> AnyArray:
    """Adds each element of such patches to the pixel that it stands for."""
    return apply(b"col2im", _window(padding, stride, dilation, flip), (patches, image))


def convgemm(
    images: AnyArray,
    kernels: AnyArray,
    out: AnyArray | None = None,
    *,
    padding: Pair = 0,
    stride: Pair = 1,
    dilation: Pair = 1,
    flip: bool = False,
) -> AnyArray:
    """Images (count, channels, height, width) and kernels (kernels, channels, *window) give (count, kernels, *places).
    It is a cross-correlation, as in neural networks, or with `flip` a true convolution."""
    if out is None:
        given, windows = shape_of(images), shape_of(kernels)
        out = empty(images, (*given[:1], *windows[:1], *_places(given[2:], windows[2:], padding, stride, dilation)))
    return apply(b"convgemm", _window(padding, stride, dilation, flip), (images, kernels, out))
