"""Place lessons on a grid so that the arrows between them are short, and cross nothing."""

import math
from collections import Counter
from functools import cache
from itertools import product
from operator import itemgetter

Place = tuple[int, int]  # column, row
Arrow = tuple[Place, Place]
Partial = tuple[float, dict[str, Place], tuple[Arrow, ...]]  # a map so far, and its cost

COLUMNS = 6
BOX = (0.8, 0.66)  # a lesson's width and height, in columns and rows
BEAMS = (120, 600)  # partial maps that the search keeps, at its first and second try
THROUGH_A_BOX, CROSSING, LEFTWARDS, UPWARDS, APART_FROM_ITS_PART = 300.0, 8.0, 0.9, 0.5, 0.25
HEMMED_IN, LONG = 4.0, 6.0


def lay_out_map(needs: dict[str, tuple[str, ...]], parts: dict[str, str]) -> dict[str, Place]:
    """A place for each lesson, by a beam search. The first lesson is at the top left."""
    for width in BEAMS:
        cost, places = _search(needs, parts, width)
        if cost < THROUGH_A_BOX:
            break
    return places


def _search(
    needs: dict[str, tuple[str, ...]], parts: dict[str, str], width: int
) -> tuple[float, dict[str, Place]]:
    names = list(needs)
    links = [(need, name) for name in names for need in needs[name] if need in needs]
    grid = list(product(range(COLUMNS), range(math.ceil(1.8 * len(names) / COLUMNS))))
    beam: list[Partial] = [(0.0, {}, ())]
    for name in _most_linked_first(names, links):
        placed = beam[0][1].keys() | {name}
        new_links = [link for link in links if name in link and placed.issuperset(link)]
        kin = [other for other in beam[0][1] if parts[other] == parts[name]]
        options: list[Partial] = []
        dearest = math.inf  # of those that are still in the running
        for cost, places, arrows in beam:
            taken = set(places.values())
            under_arrows = set().union(*map(_passed_over, arrows))
            for place in grid if places else grid[:1]:
                extra = THROUGH_A_BOX * (place in under_arrows)
                if place in taken or cost + extra > dearest:
                    continue
                new = tuple((places.get(a, place), places.get(b, place)) for a, b in new_links)
                for arrow in new:
                    extra += _awkwardness(arrow) + THROUGH_A_BOX * len(_passed_over(arrow) & taken)
                if cost + extra > dearest:
                    continue
                extra += CROSSING * sum(_cross(arrow, other) for arrow in new for other in arrows)
                nearest = min((math.dist(place, places[other]) for other in kin), default=1)
                extra += APART_FROM_ITS_PART * (nearest - 1)
                options.append((round(cost + extra, 6), places | {name: place}, arrows + new))
            options = sorted(options, key=itemgetter(0))[: 5 * width]
            if len(options) == 5 * width:
                dearest = options[-1][0]
        waiting = Counter(
            end for link in links if len(placed.intersection(link)) == 1 for end in link
        )
        beam = sorted(
            options,
            key=lambda each: each[0] + HEMMED_IN * _missing_room(each[1], each[2], waiting, grid),
        )[:width]
    return beam[0][0], {name: beam[0][1][name] for name in names}


def _missing_room(
    places: dict[str, Place], arrows: tuple[Arrow, ...], waiting: Counter[str], grid: list[Place]
) -> int:
    """How many of the links that are still to come have no free place next to their lesson."""
    free = set(grid).difference(places.values(), *map(_passed_over, arrows))
    return sum(
        max(
            0,
            waiting[name]
            - len(free.intersection(product(range(x - 1, x + 2), range(y - 1, y + 2)))),
        )
        for name, (x, y) in places.items()
        if waiting[name]
    )


def _most_linked_first(names: list[str], links: list[tuple[str, str]]) -> list[str]:
    """An order that closes loops early, while there is still room for them."""
    neighbours = {
        name: {end for link in links if name in link for end in link} - {name} for name in names
    }
    order = names[:1]

    def ways_back(name: str) -> list[int]:
        """How many placed lessons lie within 1, 2, 3 and 4 links, by way of unplaced ones."""
        reached, counts = {name}, []
        for _ in range(4):
            reached = reached.union(*(neighbours[each] for each in reached.difference(order)))
            counts.append(len(reached.intersection(order)))
        return [*counts, len(neighbours[name])]

    while rest := [name for name in names if name not in order]:
        order.append(max(rest, key=ways_back))
    return order


@cache
def _awkwardness(arrow: Arrow) -> float:
    (x0, y0), (x1, y1) = arrow
    length = math.dist(*arrow)
    return length + LONG * (length > 2) + LEFTWARDS * (x1 < x0) + UPWARDS * (y1 < y0)


@cache
def _passed_over(arrow: Arrow) -> frozenset[Place]:
    (x0, y0), (x1, y1) = arrow
    track = [(x0 + (x1 - x0) * k / 40, y0 + (y1 - y0) * k / 40) for k in range(41)]
    return frozenset(
        (round(x), round(y))
        for x, y in track
        if abs(x - round(x)) < BOX[0] / 2 + 0.02 and abs(y - round(y)) < BOX[1] / 2 + 0.02
    ) - set(arrow)


@cache
def _cross(first: Arrow, second: Arrow) -> bool:
    def straddles(line: Arrow, ends: Arrow) -> bool:
        (x0, y0), (x1, y1) = line
        return math.prod((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0) for x, y in ends) < 0

    return straddles(first, second) and straddles(second, first)
