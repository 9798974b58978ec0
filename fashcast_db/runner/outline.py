"""What a template reads and defines, found without rendering it, as plain data that can be kept between builds."""

from typing import TypedDict

from jinja2 import nodes

from fashcast_db.runner.model import digest


class Usage(TypedDict):
    names: list[str]
    refs: dict[str, int]  # input, or `folder.*`, and the line that names it


class MacroOutline(Usage):
    name: str
    line: int
    fingerprint: str


class Outline(Usage):
    macros: list[MacroOutline]


def outline_of(tree: nodes.Template) -> Outline:
    shared = nodes.Template([node for node in tree.body if not isinstance(node, nodes.Macro | nodes.Output)])
    macros = [
        MacroOutline(
            name=node.name,
            line=node.lineno,
            fingerprint=digest(node, shared),
            **_usage(nodes.Template([node, shared])),
        )
        for node in tree.body
        if isinstance(node, nodes.Macro)
    ]
    return Outline(macros=macros, **_usage(tree))


def _usage(tree: nodes.Node) -> Usage:
    refs: dict[str, int] = {}
    for call in tree.find_all(nodes.Call):
        match call.node, call.args:
            case nodes.Name(name="ref"), [nodes.Const(value=name)]:
                refs.setdefault(str(name), call.lineno)
            case nodes.Name(name="models"), [nodes.Const(value=folder)]:
                refs.setdefault(f"{folder}.*", call.lineno)
    return Usage(names=sorted({name.name for name in tree.find_all(nodes.Name)}), refs=refs)
