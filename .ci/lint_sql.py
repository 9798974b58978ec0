"""Lints the SQL models: `uv run .ci/lint_sql.py [--fix] [PATH ...]`. The rules are in .sqlfluff.

Models ask the database questions while they render, so plain `sqlfluff lint` cannot read them. Here sqlfluff
renders each one with fashcast's own Jinja, against a build of the demo, and reports on the lines as written.
"""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jinja2 import Environment
from sqlfluff.core import FluffConfig, Linter
from sqlfluff.core.templaters import JinjaTemplater
from sqlfluff.core.templaters.base import RawFileSlice, TemplatedFileSlice

from fashcast_db import Project
from fashcast_db.demo import write_demo
from fashcast_db.errors import FashcastError
from fashcast_db.pipeline import BUILT_IN_MODELS
from fashcast_db.quoting import identifier, literal
from fashcast_db.runner import Runner, Scope, model_paths, relation_of
from fashcast_db.runner.sql_model import SqlModel
from fashcast_db.settings import Settings

ROOT = Path(__file__).resolve().parent.parent
# Without these, the models that read them would be skipped.
PLANS = {
    "scenarios.csv": "scenario,discount,promo,temperature\nsale,0.3,1,20\n",
    "overrides.csv": "date,category,factor\n2026-05-02,coats,1.5\n",
}


class ModelTemplater(JinjaTemplater):
    """Gives each model the macros and inputs that it has in a build."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.runner = runner
        self.models = {
            model.path.resolve(): model
            for model in runner.graph.models.values()
            if isinstance(model, SqlModel) and model.path
        }

    def __eq__(self, other: object) -> bool:
        """sqlfluff warns unless this equals the templater that its settings name."""
        return isinstance(other, JinjaTemplater)

    def _get_jinja_env(self, config: FluffConfig | None = None) -> Environment:
        jinja = super()._get_jinja_env(config)
        jinja.filters.update(identifier=identifier, literal=literal)
        return jinja

    def construct_render_func(
        self, fname: str | None = None, config: FluffConfig | None = None
    ) -> tuple[Environment, dict[str, Any], Callable[[str], str]]:
        jinja, context, _ = super().construct_render_func(fname, config)
        path = Path(str(fname)).resolve()
        model, graph = self.models[path], self.runner.graph
        inputs = {name: graph[name] for name in graph.inputs[model.name]}
        self.runner.run(inputs)
        scope = Scope(self.runner.connection, "", {name: relation_of(name) for name in inputs}, inputs)
        # Jinja drops a template's last newline, which sqlfluff wants to see.
        return jinja, context, lambda text: model.macros.render(model.macros.parse(text + "\n", path), scope)

    def slice_file(
        self, raw_str: str, render_func: Callable[[str], str], *args: Any, **options: Any
    ) -> tuple[list[RawFileSlice], list[TemplatedFileSlice], str]:
        """sqlfluff loses its place in nested call blocks, and would pass such a model unread. It is parsed whole."""
        written, traced, sql = super().slice_file(raw_str, render_func, *args, **options)
        if traced and traced[-1].templated_slice.stop != len(sql):
            body, sql = raw_str.rstrip(), sql.strip()
            ending = raw_str[len(body) :]
            written = [RawFileSlice(body, "templated", 0), RawFileSlice(ending, "literal", len(body))]
            traced = [
                TemplatedFileSlice("templated", slice(0, len(body)), slice(0, len(sql))),
                TemplatedFileSlice("literal", slice(len(body), len(raw_str)), slice(len(sql), len(sql + ending))),
            ]
            sql += ending
        return written, traced, sql


def lint(paths: list[Path], fix: bool) -> int:
    """Prints each finding, and returns how many there are."""
    config = FluffConfig.from_path(str(ROOT))
    with TemporaryDirectory() as folder:
        write_demo(Path(folder))
        for name, text in PLANS.items():
            Path(folder, "data", name).write_text(text)
        settings = Settings(country="DE", methods=["lightgbm", "moving_average", "croston"])
        every_sql_model = [name for name, path in model_paths(BUILT_IN_MODELS).items() if path.suffix == ".sql"]
        with Project(folder).runner() as runner:
            runner.graph = Project(folder).graph(settings, also=every_sql_model)
            linter = Linter(config=config)
            linter.templater = ModelTemplater(runner)
            result = linter.lint_paths(tuple(map(str, paths)), fix=fix, apply_fixes=fix, processes=1)
    files = result.as_records()
    findings = [(file["filepath"], found) for file in files for found in file["violations"]]
    for path, found in findings:
        place = f"{os.path.relpath(path)}:{found['start_line_no']}:{found['start_line_pos']}"
        print(f"{place}: {found['code']} {found['description']}")
    # Where sqlfluff cannot cope with a file, it only warns.
    wanted = {file.resolve() for path in paths for file in (path.rglob("*.sql") if path.is_dir() else [path])}
    read = [file["filepath"] for file in files if file["violations"] or file["statistics"]["segments"]]
    skipped = wanted - {Path(path).resolve() for path in read}
    for file in sorted(skipped):
        print(f"{file}: not linted")
    print(f"sqlfluff: {len(findings)} findings in {len(files)} models")
    return len(findings) + len(skipped)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[BUILT_IN_MODELS], help="models, or folders of them")
    parser.add_argument("--fix", action="store_true", help="rewrite what sqlfluff can")
    options = parser.parse_args()
    try:
        sys.exit(lint(options.paths, options.fix) > 0)
    except FashcastError as error:
        sys.exit(str(error))
