"""Writes one of timm's ImageNet classifiers as ONNX, with its preprocessing and labels as metadata."""

import argparse
from pathlib import Path

import timm
import torch


def export(name: str, path: Path) -> None:
    model = timm.create_model(name, pretrained=True).eval()
    config = model.pretrained_cfg
    _, height, width = config["input_size"]
    if height != width or config["crop_mode"] != "center":
        raise SystemExit(f"{name} does not take a square from the centre, which is all that classify does")
    classes = timm.data.ImageNetInfo(timm.data.infer_imagenet_subset(model))
    settings = {
        "size": [height],
        "crop_pct": [config["crop_pct"]],
        "interpolation": [config["interpolation"]],
        "mean": config["mean"],
        "std": config["std"],
        "labels": [classes.index_to_description(i) for i in range(model.num_classes)],
    }

    example = torch.zeros(1, *config["input_size"])
    program = torch.onnx.export(
        model, (example,), input_names=["input"], output_names=["logits"], opset_version=18, verbose=False
    )
    for key, values in settings.items():
        program.model.metadata_props[key] = "\n".join(map(str, values))
    program.save(path, external_data=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="its name, such as resnet18.a1_in1k")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    export(arguments.model, arguments.output)
