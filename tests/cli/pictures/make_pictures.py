"""Writes the pictures in this folder and, beside each, the pixels that it must read as.

Needs NumPy, Pillow and PyPNG. The tests read the files, and do not run this.
"""

import struct
from pathlib import Path

import numpy as np
import png
from PIL import ExifTags, Image, ImageCms, ImageOps

FOLDER = Path(__file__).parent
HEIGHT, WIDTH = 9, 13
RANDOM = np.random.default_rng(0)


def noise(channels, bits=8):
    dtype = np.uint16 if bits == 16 else np.uint8
    return RANDOM.integers(0, 1 << bits, (HEIGHT, WIDTH, channels), dtype=dtype)


def expect(name, pixels):
    np.save(FOLDER / f"{name}.npy", np.atleast_3d(pixels))


def expect_pillow(name, mode):
    expect(name, np.asarray(ImageOps.exif_transpose(Image.open(FOLDER / name)).convert(mode)))


def by_pillow(name, image, read_as, **options):
    image.save(FOLDER / name, **options)
    expect_pillow(name, read_as)


def by_pypng(name, stored, expected, **options):
    """For what Pillow cannot write, or reads with fewer bits."""
    channels = stored.shape[2]
    writer = png.Writer(WIDTH, HEIGHT, greyscale=channels < 3, alpha=channels % 2 == 0, **options)
    with open(FOLDER / name, "wb") as file:
        writer.write(file, stored.reshape(HEIGHT, -1).tolist())
    expect(name, expected)


def orientation(value):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = value
    return exif


def multi_picture(path, first, second, kind=0, **options):
    """Pillow states no kind for the second image, so that is patched into the index."""
    second = second.copy()
    second.encoderinfo = options
    first.save(path, "MPO", save_all=True, append_images=[second])
    data = bytearray(path.read_bytes())
    index = data.index(b"MPF\0") + 4
    (entries,) = struct.unpack_from("<L", data, data.index(struct.pack("<HH", 0xB002, 7), index) + 8)
    struct.pack_into("<L", data, index + entries + 16, kind)
    path.write_bytes(data)


def special(rgb):
    """Files of several images, and one with restart markers. The tests know what each must read as."""
    folder = FOLDER / "special"
    folder.mkdir(exist_ok=True)
    other, small = ImageOps.invert(rgb), rgb.resize((4, 3))
    rgb.save(folder / "animated.png", save_all=True, append_images=[other])
    rgb.save(folder / "still-and-frame.png", save_all=True, append_images=[other], default_image=True)
    chunks = list(png.Reader(bytes=(folder / "animated.png").read_bytes()).chunks())
    header, _, control, rows, *_, end = chunks
    with open(folder / "one-frame.png", "wb") as file:
        png.write_chunks(file, [header, (b"acTL", struct.pack(">LL", 1, 0)), control, rows, end])

    multi_picture(folder / "pages.jpg", rgb, other)
    multi_picture(folder / "stereo.jpg", rgb, small, 0x020002)
    multi_picture(folder / "thumbnail.jpg", rgb, other, 0x010001)
    multi_picture(folder / "depth.jpg", rgb, small)
    multi_picture(folder / "ultra-hdr.jpg", rgb, other, xmp=b'<rdf:Description hdrgm:Version="1.0"/>')
    multi_picture(folder / "apple-gain-map.jpg", rgb, other, xmp=b"<apdi:AuxiliaryImageType/>")
    iso = b"urn:iso:std:iso:ts:21496:-1\0"
    multi_picture(
        folder / "iso-gain-map.jpg", rgb, other, extra=b"\xff\xe2" + struct.pack(">H", len(iso) + 2) + iso
    )
    pages = (folder / "pages.jpg").read_bytes()
    (folder / "stale-index.jpg").write_bytes(pages[: pages.rindex(b"\xff\xd8")])
    rgb.save(folder / "restarts.jpg", subsampling=0, restart_marker_blocks=1)


def main():
    for channels, name in enumerate(["gray", "gray-alpha", "rgb", "rgba"], start=1):
        for bits in (8, 16):
            pixels = noise(channels, bits)
            by_pypng(f"{name}-{bits}.png", pixels, pixels, bitdepth=bits)
    for bits in (1, 2, 4):
        pixels = noise(1, bits)
        by_pypng(f"gray-{bits}.png", pixels, pixels * (255 // ((1 << bits) - 1)), bitdepth=bits)
    pixels = noise(3)
    by_pypng("interlaced.png", pixels, pixels, interlace=True)
    by_pypng("gamma.png", pixels, pixels, gamma=1.0)

    rgb = Image.fromarray(pixels)
    gray = rgb.convert("L")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    by_pillow("palette.png", rgb.quantize(40), "RGB")
    by_pillow("palette-2.png", rgb.quantize(4), "RGB", bits=2)
    by_pillow("palette-alpha.png", rgb.quantize(40), "RGBA", transparency=bytes(range(0, 240, 8)))
    by_pillow("rgb-key.png", rgb, "RGBA", transparency=rgb.getpixel((2, 1)))
    by_pillow("gray-key.png", gray, "LA", transparency=gray.getpixel((2, 1)))
    by_pillow("rgb-all-gray.png", gray.convert("RGB"), "RGB")
    by_pillow("rgba-opaque.png", rgb.convert("RGBA"), "RGBA")
    by_pillow("rotated.png", rgb, "RGB", exif=orientation(6))

    by_pillow("rgb.jpg", rgb, "RGB")
    by_pillow("gray.jpg", gray, "L")
    by_pillow("progressive.jpg", rgb, "RGB", progressive=True)
    by_pillow("cmyk.jpg", Image.frombytes("CMYK", rgb.size, noise(4).tobytes()), "RGB")
    by_pillow("profile.jpg", rgb, "RGB", icc_profile=profile)
    for value in range(2, 9):
        by_pillow(f"orientation-{value}.jpg", rgb, "RGB", exif=orientation(value), optimize=True)

    special(rgb)

    (FOLDER / "lanczos3").mkdir(exist_ok=True)
    for name in ("gray-8.png", "rgb-8.png", "rgba-8.png"):
        resized = Image.open(FOLDER / name).resize((7, 5), Image.Resampling.LANCZOS)
        expect(f"lanczos3/{name}", np.asarray(resized))


if __name__ == "__main__":
    main()
