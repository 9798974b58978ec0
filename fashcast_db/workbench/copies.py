"""The project's copies of built-in models, and the text that each was copied from."""

import difflib
from pathlib import Path

from fashcast_db.errors import FashcastError, suggest
from fashcast_db.pipeline import BUILT_IN_MODELS
from fashcast_db.runner import model_paths
from fashcast_db.runner.model import read_text


class Copies:
    """Works on files alone, so a project whose models do not load can still be repaired."""

    def __init__(self, project: Path) -> None:
        self._folder = project / "models"
        self.built_in = model_paths(BUILT_IN_MODELS)
        self.own = model_paths(self._folder)

    def make(self, name: str) -> Path:
        if name in self.own:
            raise FashcastError(f"{self.own[name]} is already yours, and was left as it is. Edit that file.")
        if name not in self.built_in:
            raise FashcastError(f"There is no built-in model file for {name}. {suggest(name, self.built_in)}")
        text = self.built_in[name].read_bytes()
        copy = self._folder / self.built_in[name].relative_to(BUILT_IN_MODELS)
        for path, mode in ((copy, "xb"), (self._original(name), "wb")):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open(mode) as file:
                file.write(text)
        return copy

    def changes_since(self, name: str) -> list[str]:
        """How the built-in model has changed since it was copied, as a diff. Empty if it has not, or was not copied."""
        if name not in self.own or not self._original(name).exists():
            return []
        then = read_text(self._original(name)).splitlines()
        now = read_text(self.built_in[name]).splitlines() if name in self.built_in else []
        return list(difflib.unified_diff(then, now, "when copied", "now", lineterm=""))

    def status(self, name: str) -> str:
        if name not in self.own:
            return "built-in"
        if self.changes_since(name):
            return "edited; the built-in has changed since"
        return "edited" if name in self.built_in else "yours"

    def _original(self, name: str) -> Path:
        """Beside the models, so that it goes into version control with them."""
        return self._folder / ".originals" / f"{name}.txt"
