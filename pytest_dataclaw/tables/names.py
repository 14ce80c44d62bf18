"""Column names match whatever their case and padding."""

from collections.abc import Sequence


def fold(name: str) -> str:
    return " ".join(name.split()).casefold()


def align(wanted: Sequence[str], given: Sequence[str]) -> list[int | None]:
    """For each wanted name, its place among the given ones. An exact match comes first, and no place is used twice."""
    places: list[int | None] = [None] * len(wanted)
    free = dict(enumerate(given))
    for spell in (str, fold):
        for index, name in enumerate(wanted):
            if places[index] is None:
                place = next((place for place, other in free.items() if spell(other) == spell(name)), None)
                if place is not None:
                    places[index] = place
                    del free[place]
    return places


def split_prefix(names: Sequence[str]) -> tuple[str, list[str]]:
    """Hive prints each column as `table.column`. This gives the table, if all names share one, and the bare names."""
    prefixes = {name.rpartition(".")[0] for name in names}
    if len(prefixes) != 1 or "" in prefixes or any(name.endswith(".") for name in names):
        return "", list(names)
    return prefixes.pop(), [name.rpartition(".")[2] for name in names]
