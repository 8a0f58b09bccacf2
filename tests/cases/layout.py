from peer import xyz


def sized(a, *more):
    """The keywords for a size that is that much larger than `a`."""
    return xyz("size", *(extent + added for extent, added in zip(a.shape, more, strict=True)))
