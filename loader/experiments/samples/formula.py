"""Parsing contrast formulas such as (A-B)-(C-D) or (A+B)/2-C."""

import re
from collections import defaultdict
from collections.abc import Sequence

from annograph.core.errors import InputError
from annograph.core.monitor import parameter

MAX_LENGTH = 5000
MAX_DEPTH = 20
_NUMBER = r"\d+\.?\d*|\.\d+"

Weights = dict[str, float]


class UnknownLevelError(InputError):
    """A formula names something that is not a level."""

    def __init__(self, level: str, position: int) -> None:
        super().__init__(f"there is no group named {level!r}.")
        self.level, self.position = level, position


def parse_formula(formula: str, levels: Sequence[str]) -> Weights:
    """Return the weight of each level that a formula names.

    The longest matching level is taken, so a level may contain spaces, signs and brackets. A level
    in quotes is taken literally.
    """
    if len(formula) > MAX_LENGTH:
        raise InputError(
            f"a {parameter('contrast')} has over {MAX_LENGTH:,} characters. Shorten it."
        )
    parser = _Parser(formula, levels)
    weights = parser.sum(0)
    if parser.rest:
        raise parser.syntax_error("+ or -")
    return weights


class _Parser:
    def __init__(self, formula: str, levels: Sequence[str]) -> None:
        self.formula, self.rest = formula, formula.strip()
        self.levels = sorted(levels, key=len, reverse=True)

    def sum(self, depth: int) -> Weights:
        total: Weights = defaultdict(float)
        sign = "+" if self._next_level() else self._take("[-+−–]") or "+"
        while sign:
            for level, weight in self._product(depth).items():
                total[level] += weight if sign == "+" else -weight
            sign = self._take("[-+−–]")
        return total

    def syntax_error(self, expected: str) -> InputError:
        where = f"before {self.rest[:30]!r}" if self.rest else "at its end"
        return InputError(
            f"the contrast {self.formula!r} needs {expected} {where}. Write it as in "
            f"{parameter(contrast='NAME=(A-B)-(C-D)')}."
        )

    def _product(self, depth: int) -> Weights:
        factor = float(self._take(rf"(?:{_NUMBER})\s*\*").rstrip("*") or 1)
        weights = self._operand(depth)
        while operator := self._take("[*/]"):
            if not (number := float(self._take(_NUMBER) or 0)):
                raise self.syntax_error("a number above zero")
            factor *= number if operator == "*" else 1 / number
        return {level: weight * factor for level, weight in weights.items()}

    def _operand(self, depth: int) -> Weights:
        if level := self._next_level():
            self.rest = self.rest[len(level) :].lstrip()
            return {level: 1}
        if self._take(r"\("):
            if depth == MAX_DEPTH:
                raise self.syntax_error("fewer brackets")
            weights = self.sum(depth + 1)
            if not self._take(r"\)"):
                raise self.syntax_error("a closing bracket")
            return weights
        quoted = self._take("\"[^\"]+\"|'[^']+'")[1:-1]
        if quoted in self.levels:
            return {quoted: 1}
        if word := quoted or self._take(r"[^-+−–()]+").strip():
            raise UnknownLevelError(word, len(self.formula) - len(self.rest))
        raise self.syntax_error("a group")

    def _next_level(self) -> str:
        """Return the longest level at the current position, preferring an exact match of case."""
        matching = [
            level
            for level in self.levels
            if self.rest[: len(level)].lower() == level.lower()
            and self.rest[len(level) :].lstrip()[:1] in "-+−–*/)"
        ]
        return max(
            matching, key=lambda level: (len(level), self.rest.startswith(level)), default=""
        )

    def _take(self, pattern: str) -> str:
        if not (match := re.match(pattern, self.rest)):
            return ""
        self.rest = self.rest[match.end() :].lstrip()
        return match[0]
