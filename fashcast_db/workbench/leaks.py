"""The leak check: change what was unknown at an origin, run the features again, and see that none of them moves."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date

import duckdb

from fashcast_db.errors import FashcastError
from fashcast_db.memo import Memo
from fashcast_db.runner import Model, Record, digest, relation_of
from fashcast_db.workbench.families import JOINED, example_keys
from fashcast_db.workbench.queries import Queries

_WEATHER, _REACH = "sources.weather", "panel.weather_reach"
_UNKNOWN = ("sources.sales", "sources.signals", "sources.stock", _WEATHER)
# Which examples there are depends on later sales, and is no leak.
_EXAMPLES = ("staging.span", "panel.calendar", "panel.folds", "panel.origins", "panel.examples", "panel.gaps", _REACH)
# As built in, these look at the sales only to learn how to read their own files.
_KNOWN_AHEAD = {"staging.products", "staging.stores", "staging.plan"}
# Built-ins tagged `held` are choices made once for all examples, and are held likewise. These are learned by the
# oldest fold for all earlier origins too, so even an honest edit of them would look like a leak.
_LEARNED_ONCE = ("weather.vocabulary", "weather.responses")
_MODELS_SHOWN = 5

Changes = dict[str, set[str]]  # the columns that changed, by model


@dataclass(frozen=True)
class Leaks:
    """How a leak check ended, if it found none."""

    passed: tuple[str, ...] = ()
    postponed: tuple[str, ...] = ()  # history has no origin before as_of yet


class LeakCheck:
    """`passed` remembers what has passed, by all that could change the verdict."""

    def __init__(self, queries: Queries, passed: Memo) -> None:
        self._queries, self._runner, self._graph = queries, queries.runner, queries.runner.graph
        self._passed = passed
        self._keys = example_keys(self._graph)
        self._own = {name for name, model in self._graph.models.items() if model.is_changed}
        tagged = {name for name, model in self._graph.models.items() if "held" in model.header.tags}
        self._held = {*_EXAMPLES, *_LEARNED_ONCE, *((_KNOWN_AHEAD | tagged) - self._own)} & self._graph.models.keys()
        self.records: dict[str, Record] = {}  # of the models that were brought up to date for it

    def run(self, *, everything: bool) -> Leaks:
        """Checks what the project's own files affect and has not yet passed, or else everything."""
        affected = self._graph.downstream(self._own, stop_at=self._held) - ({JOINED} - self._own)
        wanted = [name for name in self._keys if name in affected or (everything and name != JOINED)]
        if not wanted:
            return Leaks()
        sources = [name for name in _UNKNOWN if name in self._graph.models]
        self.records = self._runner.run([*wanted, *sources, *self._held])
        sources = [name for name in sources if self.records[name].rows]
        stamps = {name: self._stamp(name, sources) for name in wanted}
        due = tuple(name for name in wanted if everything or self._passed.values.get(name) != stamps[name])
        if not due:
            return Leaks()
        if not (cuts := self._queries.rows("cuts")):
            return Leaks(postponed=due)
        for name in due:
            self._passed.values.pop(name, None)
        self._passed.save()
        exposed = self._graph.downstream(sources, stop_at=self._held)
        self._check([name for name in due if name in exposed], sources, cuts[0])
        self._passed.values.update(stamps)
        self._passed.save()
        return Leaks(passed=due)

    def _stamp(self, name: str, sources: Collection[str]) -> str:
        """More rows change no verdict. A first row in a source may, and so may a new column, horizon or reach."""
        needed = sorted(self._graph.upstream([name], stop_at=self._held) - self._held)
        scope, settings = self._queries.scope, self._queries.settings
        return digest(
            (self._graph.salt, settings.grain, settings.horizon),
            [self._graph[other].fingerprint for other in needed if self._graph[other].definition],
            [scope.columns(relation_of(other)) for other in needed if other in sources],
            _WEATHER in needed and scope.query(f"from {_REACH}"),
        )

    def _check(self, names: list[str], sources: list[str], cuts: Mapping[str, date]) -> None:
        """Made-up data can trip an honest model, such as by an overflow. It is enough that one change can run."""
        faults = []
        found: Changes = {}
        for number, (change, cut) in enumerate(cuts.items() if names else [], 1):
            self._runner.progress("leak check", number, len(cuts))
            try:
                changes = self._changes(names, {source: self._changed(source, change, cut) for source in sources}, cut)
            except (FashcastError, duckdb.Error) as fault:
                faults.append(fault)
            else:
                found |= {name: found.get(name, set()) | columns for name, columns in changes.items()}
        if found:
            unsteady = self._changes(found, {source: f"from {source}" for source in sources}, max(cuts.values()))
            raise FashcastError(self._explain(found, unsteady, sources))
        if faults and len(names) > 1:
            for name in names:
                self._check([name], sources, cuts)
        elif len(faults) == len(cuts):
            raise FashcastError(
                f"{names[0]} cannot be checked for leaks, because it fails when later sales are changed or removed. "
                f"Make it work for any sales. {faults[0]}"
            )

    def _changed(self, source: str, change: str, cut: date) -> str:
        day = f"date '{cut}'"
        unknown = self._queries.text("unknown_weather", cut=day) if source == _WEATHER else f"lines.date > {day}"
        if change == "erased":
            return f"from {source} as lines where not ({unknown})"
        return self._queries.text("flooded", source=source, unknown=unknown, cut=day, fills=source != _WEATHER)

    def _changes(self, names: Collection[str], replace: Mapping[str, str], cut: date) -> Changes:
        found = {}
        with self._runner.scratch(names, replace, self._held) as relations:
            for name, other in relations.items():
                tables = {"real": relation_of(name), "other": other}
                if rows := self._queries.rows("changes", keys=self._keys[name], cut=f"date '{cut}'", **tables):
                    found[name] = {row["name"] for row in rows}
        return found

    def _explain(self, found: Changes, unsteady: Changes, sources: list[str]) -> str:
        lines = []
        for name in sorted(found, key=lambda name: (name not in self._own, name))[:_MODELS_SHOWN]:
            model = self._graph[name]
            if leaking := found[name] - unsteady.get(name, set()):
                lines.append(f"{model.place()}: {name} leaks in {_columns(leaking)}. {self._advice(model, sources)}")
            else:
                lines.append(
                    f"{model.place()}: {name} gives other values in {_columns(found[name])} each time it runs, so it "
                    "cannot be checked for leaks. Break ties with `order by`, and instead of random() write "
                    "{{ draw('one_integer', 'another', seed=1) }}."
                )
        if len(found) > _MODELS_SHOWN:
            lines.append(f"{len(found) - _MODELS_SHOWN} more models change too.")
        return "\n".join([*lines, "Nothing was published."])

    def _advice(self, model: Model, sources: list[str]) -> str:
        needed = self._graph.upstream([model.name], stop_at=self._held) - self._held
        read = [source for source in sources if source in needed]
        # Weather is staged with a look at how the sales are spaced, which is no reason to blame them.
        if _WEATHER in read and not {"staging.sales_days", "sources.signals"} & needed:
            read = [_WEATHER]
        what = " or ".join(source.partition(".")[2] for source in read)
        advice = f"Its values change with {what} that their origin cannot know. "
        if causes := sorted((needed & self._own) - {model.name}):
            advice += f"It reads {', '.join(causes[:_MODELS_SHOWN])}, which your files or macros change. "
        if read == [_WEATHER]:
            return advice + "Read weather.known, which holds the weather as known at each origin."
        if model.folder == "features" and "origin" not in model.header.grain:
            return advice + "Add origin to its grain, from panel.origins, and use only rows with date <= origin."
        return advice + "Use only rows with date <= origin."


def _columns(names: set[str]) -> str:
    return f"the column{'s' * (len(names) > 1)} {', '.join(sorted(names))}"
