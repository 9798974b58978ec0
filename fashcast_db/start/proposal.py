"""Gives an export's columns their roles, or says which option must settle one."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fashcast_db.errors import FashcastError, suggest
from fashcast_db.names import snake_case
from fashcast_db.sources.catalog import SALES
from fashcast_db.start.survey import Seen, Survey


@dataclass
class Proposal:
    columns: list[Seen]
    roles: dict[str, list[Seen]]  # a key may have several parts
    settings: dict[str, Any]  # of the source, but for its columns
    where: str | None = None  # suggested, not set: whether a cancelled order was demand is the shop's call
    remarks: list[str] = field(default_factory=list)

    def source_settings(self) -> dict[str, Any]:
        mapped = {role: [part.header for part in parts] for role, parts in self.roles.items() if parts}
        # A column that bears a role's own name would be read without being asked for.
        unwanted = [
            column.header
            for column in self.columns
            if (name := snake_case(column.header)) in SALES.roles
            and name not in mapped
            and not any(column in parts for parts in self.roles.values())
        ]
        columns = {role: headers if len(headers) > 1 else headers[0] for role, headers in mapped.items()}
        return self.settings | ({"ignore": unwanted} if unwanted else {}) | {"columns": columns}

    def reading(self, column: Seen) -> str:
        if roles := [role for role, parts in self.roles.items() if column in parts]:
            return " and ".join(roles)
        if column.kind == "period" and "wide" in self.settings:
            return "units on that date"
        if column.example is None:
            return "not used: empty"
        return "not used: a total, not a unit price" if column.kind == "total" else "not used"


def propose(survey: Survey, chosen: Mapping[str, Sequence[str]], settings: Mapping[str, Any]) -> Proposal:
    """`chosen` has the headers that the user gave for some roles. A blank one means that no column has that role."""
    roles = {role: [_named(survey, role, name) for name in names if name] for role, names in chosen.items()}
    proposal = Proposal(survey.columns, roles, dict(settings))
    is_wide = len(survey.of_kind("period")) > 1 and not (roles.get("date") or roles.get("units"))
    if is_wide:
        proposal.settings["wide"] = {"headers": "date", "cells": "units"}
    taken = [column for parts in roles.values() for column in parts]
    doubts = []
    for role in (role for role in SALES.roles if not (is_wide and role in SALES.required)):
        if role not in roles:
            found = [column for column in survey.of_kind(role) if column not in taken]
            roles[role] = [column for column in found if not column.is_last_resort] or found
            if len(roles[role]) > 1:
                doubts.append(_either(role, roles[role]))
        if role in SALES.required and not roles[role]:
            doubts.append(_missing(role, survey))
    if doubts:
        raise FashcastError("\n".join(doubts))
    proposal.roles = {role: roles[role] for role in SALES.roles if role in roles}
    _look_at_orders(survey, proposal)
    if roles["sku"] and (sizes := [size for size in survey.of_kind("size") if size not in roles["sku"]]):
        proposal.remarks.append(
            f"If one {roles['sku'][0].header} covers several sizes, they are forecast together. "
            f"To forecast each, make sku a list that also has {sizes[0].header}."
        )
    return proposal


def _look_at_orders(survey: Survey, proposal: Proposal) -> None:
    cancellations = survey.cancellations()
    if cancellations and "where" not in proposal.settings:
        proposal.where = " and ".join(cancellations.values())
    shared = [*proposal.roles.get("date", []), *proposal.roles["store"], *cancellations]
    if found := survey.order_fields(shared):
        order, fields = found
        proposal.roles["order"] = [order]
        proposal.settings["fill_down"] = [column.header for column in fields]
        names = ", ".join(column.header for column in fields)
        proposal.remarks.append(f"Only an order's first line has {names}. Its other lines take the same.")


def _named(survey: Survey, role: str, name: str) -> Seen:
    exact = [column for column in survey.columns if column.header == " ".join(name.split())]
    if found := exact or [column for column in survey.columns if snake_case(column.header) == snake_case(name)]:
        return found[0]
    headers = [column.header for column in survey.columns]
    raise FashcastError(f"--{role} names {name}, which is not a column. {suggest(name, headers)}")


def _either(role: str, candidates: list[Seen]) -> str:
    headers = [column.header for column in candidates]
    if len(set(headers)) == 1:
        return f"{len(headers)} columns are named {headers[0]}. Rename those that are not the {role}."
    options = " or ".join(f"--{role} {shlex.quote(header)}" for header in headers)
    return f"The {role} could be {' or '.join(headers)}. Add {options}."


def _missing(role: str, survey: Survey) -> str:
    if all(column.example is None for column in survey.columns):
        return f"There is no {role} to read: the file has a header but no rows."
    headers = ", ".join(column.header for column in survey.columns[:80])
    return f"No column has a usual name for the {role}. Add --{role} COLUMN, with one of: {headers}."
