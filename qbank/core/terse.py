"""A struct that is stored without its defaults, whichever process made it."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct


class Terse(Struct, frozen=True, omit_defaults=True):
    """msgspec knows a default by identity, which a word or a tuple loses in a pickle. So none is put in one."""

    def __reduce__(self) -> tuple[Callable[[], "Terse"], tuple[()]]:
        defaults = dict(zip(reversed(self.__struct_fields__), reversed(self.__struct_defaults__), strict=False))
        values = ((name, getattr(self, name)) for name in self.__struct_fields__)
        return partial(type(self), **{name: each for name, each in values if each is not defaults.get(name, self)}), ()
