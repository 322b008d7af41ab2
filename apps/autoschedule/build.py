"""What the lab takes from a finished build: its generators, and how it calls them for each kernel."""

import re
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Recipe:
    family: str
    form: str
    has_wide_indices: bool
    parameters: list[str]


@dataclass(frozen=True)
class Isa:
    name: str
    halide_target: str
    recipes: dict[str, Recipe] = field(default_factory=dict)  # By the kernel's name.

    @property
    def is_gpu(self) -> bool:
        return self.name == "cuda"

    @property
    def library_name(self) -> str:
        return self.name.replace("_", "-")


class Build:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.trial = folder / "apps/autoschedule/halops_trial"
        self.isas: dict[str, Isa] = {}
        for line in self.trial.with_name("recipes.txt").read_text().splitlines():
            match line.split(" "):
                case ["plugins", *path]:
                    self.plugins = Path(" ".join(path))
                case ["isa", name, halide_target]:
                    isa = Isa(name, halide_target)
                    self.isas[isa.library_name] = isa
                case [name, _target, _tuned, wide, family, form, *parameters]:
                    isa.recipes[name] = Recipe(family, form, wide == "true", parameters)

    def program(self, recipe: Recipe) -> Path:
        return self.folder / f"generators/halops_{recipe.family}_generator"

    def generator_command(self, kernel: str, isa: Isa, function: str, folder: Path) -> list[str]:
        """The build's own command for a kernel, less the `-e` that says what to write."""
        recipe = isa.recipes[kernel]
        target = f"{isa.halide_target}{'-large_buffers' * recipe.has_wide_indices}-no_runtime-no_bounds_query"
        command = [str(self.program(recipe)), "-g", recipe.form, "-f", function, "-o", str(folder)]
        return [*command, f"target={target}", *recipe.parameters]


def _schedule_names(recipe: Recipe, isa: Isa) -> list[str]:
    """The functions of schedules/ that the form's generator calls, itself or through a base or an alias."""
    files = sorted((ROOT / "generators/kernels" / recipe.family).iterdir())
    source = "\n".join(path.read_text() for path in files)
    method = rf"^  void schedule_{'gpu' if isa.is_gpu else 'cpu'}\((?:[^\n]*\}}$|.*?^  \}}$)"
    name = re.search(rf"HALIDE_REGISTER_GENERATOR\([\w:]*?(\w+),\s+{recipe.form}\)", source)
    while name:
        declaration = rf"^(?:struct|using) {name[1]}\b(?:[^\n]*;$|.*?^\}};$)"
        struct = re.search(declaration, source, re.DOTALL | re.MULTILINE)
        if not struct:
            break
        if body := re.search(method, struct[0], re.DOTALL | re.MULTILINE):
            return re.findall(r"schedules::(?:\w+::)?(\w+)", body[0])
        name = re.match(r"\w+ \w+\s+[:=] (\w+)", struct[0])
    return []


def hand_schedule(kernel: str, isa: Isa) -> str:
    """The source of the functions that schedule a kernel."""
    return "\n\n".join(
        f"// {path.relative_to(ROOT)}\n{found[0]}"
        for function in dict.fromkeys(_schedule_names(isa.recipes[kernel], isa))
        for path in sorted((ROOT / "schedules" / ("cuda" if isa.is_gpu else "cpu")).glob("*.cpp"))
        if (
            found := re.search(
                rf"^void (\w+::)?{function}\((?:[^\n]*\}}$|.*?^\}}$)",
                path.read_text(),
                re.DOTALL | re.MULTILINE,
            )
        )
    )
