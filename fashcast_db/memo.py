"""Small things that a project remembers between commands. Losing one costs time, and never changes a forecast."""

import json
from pathlib import Path
from typing import Any


class Memo:
    """A dictionary in a JSON file. Save it only while holding the project's lock."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._text = path.read_text(encoding="utf-8")
            self.values: dict[str, Any] = json.loads(self._text)
        except (OSError, ValueError):
            self._text, self.values = "", {}

    def save(self) -> None:
        if (text := json.dumps(self.values)) != self._text:
            self._path.write_text(text, encoding="utf-8")
            self._text = text
