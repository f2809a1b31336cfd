"""An option that is given twice is honoured or refused, and never dropped."""

from collections import Counter
from typing import Any

import typer
from typer.core import TyperCommand


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(given).items():
            if count > 1 and not option.multiple:
                raise typer.BadParameter("it can be given only once", ctx, param_hint=option.opts[0])
        return super().parse_args(ctx, args)
