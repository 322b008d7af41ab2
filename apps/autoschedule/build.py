"""What the lab takes from a finished build: its generators, and how it calls them for each variant."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Isa:
    name: str
    halide_target: str
    vector_bytes: int

    @property
    def is_gpu(self) -> bool:
        return self.name == "cuda"

    @property
    def library_name(self) -> str:
        return self.name.replace("_", "-")


@dataclass(frozen=True)
class Recipe:
    family: str
    generator: str
    parameters: list[str]


class Build:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.trial = folder / "apps/autoschedule/halops_trial"
        self.isas: dict[str, Isa] = {}
        self.recipes: dict[str, Recipe] = {}
        for line in self.trial.with_name("recipes.txt").read_text().splitlines():
            match line.split(" "):
                case ["plugins", *path]:
                    self.plugins = Path(" ".join(path))
                case ["isa", name, halide_target, vector_bytes]:
                    isa = Isa(name, halide_target, int(vector_bytes))
                    self.isas[isa.library_name] = isa
                case ["variant", name, family, generator, *parameters]:
                    self.recipes[name] = Recipe(family, generator, parameters)

    def program(self, recipe: Recipe) -> Path:
        return self.folder / f"generators/halops_{recipe.family}_generator"


# For each pattern of variants' names, the function in schedules/cpu/ and that in schedules/cuda/.
_HAND_SCHEDULES = [
    (r"resize_general", "resize", "resize"),
    (r"resize_\w+_windows", None, "resize_windows"),
    (r"resize_\w+_strips", None, "resize_strips"),
    (r"resize_\w+_x_first", "resize_x_first", None),
    (r"resize_\w+_y_first", "resize_y_first", None),
    (r"resize_\w+_channels", "resize_channels", None),
    (r"preprocess_border", "preprocess_border", "preprocess_border"),
    (r"preprocess_(general|\w+_windows)", "resize", "preprocess"),
    (r"preprocess_\w+_x_first", "preprocess_x_first", None),
    (r"preprocess_\w+_y_first", "preprocess_y_first", None),
    (r"preprocess_nearest", "preprocess_nearest", None),
    (r"(sample|pick)_general", "sample", "sample"),
    (r"sample_(channels|rgb_nearest)", "sample_channels", None),
    (r"sample_", "sample_words", "sample_tuned"),
    (r"affine_grid", "affine_grid", "affine_grid"),
    (r"dilate_general", "run_rows_in_parallel", "dilate_windows"),
    (r"dilate_channels", "dilate_channels", "dilate_windows"),
    (r"dilate_rows", "dilate_rows", "dilate_tiles"),
    (r"dilate_planes", "dilate_planes", None),
    (r"dilate_pixels", "dilate_pixels", None),
    (r"dilate_small", "dilate_small", None),
    (r"dilate_flat", "dilate_flat", "dilate_flat"),
    (r"dilate_box", "dilate_box", None),
    (r"pad_general", "run_rows_in_parallel", "move_singly"),
    (r"\w+_general|pad_narrow", "run_rows_in_parallel", "move"),
    (r"pad_rows", "pad_rows", None),
    (r"copy_pairs", "move_pairs", None),
    (r"(de)?interleave", "move_lanes", None),
    (r"transpose", "move_tiles", None),
    (r"gather_runs", "gather_runs", None),
    (r"gather_columns", "gather_columns", None),
    (r"\w+_runs|fill", "move_runs", None),
]


def hand_schedule(variant: str, isa: Isa) -> str:
    """The source of the function that schedules a variant, or nothing."""
    function = next((row[1 + isa.is_gpu] for row in _HAND_SCHEDULES if re.match(row[0], variant)), None)
    definition = re.compile(rf"^void (cpu::)?{function}\((?:[^\n]*\}}$|.*?^\}}$)", re.DOTALL | re.MULTILINE)
    return "\n\n".join(
        f"// {path.relative_to(ROOT)}\n{found[0]}"
        for path in sorted((ROOT / "schedules" / ("cuda" if isa.is_gpu else "cpu")).glob("*.cpp"))
        if (found := definition.search(path.read_text()))
    )
