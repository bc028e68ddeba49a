"""Reject a repeated single-value option, of which the parser would silently keep the last value."""

from collections import Counter
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

from wordsense.errors import WordsenseError

_OPTION_ORDER_KEY = "wordsense.order"


class UniqueOptionCommand(TyperCommand):
    """A command that rejects repeated single-value options and records the order of its options."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, parameters = self.make_parser(ctx).parse_args(list(args))
        options = [parameter for parameter in parameters if isinstance(parameter, TyperOption)]
        for option, count in Counter(options).items():
            is_plain_flag = option.is_flag and not option.secondary_opts
            if count > 1 and not (option.multiple or is_plain_flag or ctx.resilient_parsing):
                raise WordsenseError(f"{option.opts[0]} takes one value, but is given {count} times")
        ctx.meta[_OPTION_ORDER_KEY] = [option.name for option in options]
        return super().parse_args(ctx, args)


def get_option_order(context: typer.Context) -> list[str]:
    """Return the parameter name of each option on the command line, in order and including repeats."""
    return context.meta[_OPTION_ORDER_KEY]
