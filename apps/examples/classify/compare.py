"""Checks classify's logits against timm's own transform and model, on a picture and on variants of it."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image

TOLERANCE = 1e-3


def variants(original: Path, folder: Path) -> list[Path]:
    picture = Image.open(original).convert("RGB")
    portrait = picture.transpose(Image.Transpose.ROTATE_90)
    pictures = {
        "landscape.jpg": picture,
        "portrait.png": portrait,
        "portrait.jpg": portrait,
        # Pillow 13 resizes so tall a picture along its height first, and earlier versions along its width.
        "tall.png": portrait.resize((400, 900)),
    }
    for name, variant in pictures.items():
        variant.save(folder / name)
    return [original, *(folder / name for name in pictures)]


def compare(name: str, command: list[Path], pictures: list[Path]) -> bool:
    model = timm.create_model(name, pretrained=True).eval()
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    agrees = True
    for path in pictures:
        with torch.no_grad():
            expected = model(transform(Image.open(path).convert("RGB"))[None])[0].numpy()
        logits = np.array(subprocess.check_output([*command, path, "--logits"], text=True).split(), float)
        difference = np.abs(logits - expected).max()
        print(f"{path.name}: {len(logits)} logits differ by at most {difference:.1e}")
        agrees &= bool(difference <= TOLERANCE)
    return agrees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="its name, as given to export.py")
    parser.add_argument("exported", type=Path, help="what export.py wrote")
    parser.add_argument("program", type=Path)
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    command = [arguments.program.absolute(), arguments.exported]
    with tempfile.TemporaryDirectory() as folder:
        if not compare(arguments.model, command, variants(arguments.picture, Path(folder))):
            raise SystemExit(f"expected logits within {TOLERANCE} of timm's")


if __name__ == "__main__":
    main()
