"""Swiss pairing, as a matching of least cost. Entrants are known here by their place in the standings, from 0.

Neighbours are wanted, so the standings are cut into blocks, and each is matched by itself: the time grows only with
the number of entrants. The blocks are widened if that leaves a rematch. In a block that is over twice as long as the
rounds played, everybody has yet to meet half of the others, so it can always be matched (Dirac's theorem).
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise

Places = tuple[int, int]  # The higher entrant first. The place after the last one is the bye.

_BLOCK = 32  # Even. Wider finds slightly closer pairs at the blocks' ends, and takes longer.
_OUTWEIGHS = 10**7  # More than a block's sum of any lesser cost.


def pair_neighbours(points: Sequence[int], met: Counter[Places], *, more_rounds: bool) -> list[Places]:
    """The next round's pairs, from the top. `met` says how often each pair has met, byes included.

    In order of importance: the bye goes to one of those who have had fewest; there are as few rematches as can be; the
    bye goes as low as it can; opponents are close in points; they are close in place.
    """
    pairs = _closest(points, met)
    if not more_rounds or len(points) > _BLOCK or _rematches(pairs, met) or _leaves_a_round(points, met, pairs):
        return pairs
    # A small field can be paired into a corner: six who have played three rounds may be left as two triangles.
    for pair in reversed(pairs):
        others = _closest(points, met, without=pair)
        if others and not _rematches(others, met) and _leaves_a_round(points, met, others):
            return others
    return pairs


def _leaves_a_round(points: Sequence[int], met: Counter[Places], pairs: list[Places]) -> bool:
    met_then = met + Counter(pairs)
    return not _rematches(_closest(points, met_then), met_then)


def _rematches(pairs: list[Places], met: Counter[Places]) -> int:
    return sum(met[pair] for pair in pairs)


def _closest(points: Sequence[int], met: Counter[Places], without: Places | None = None) -> list[Places]:
    """The cheapest pairs. There are none only if nothing can be done `without` that pair."""
    bye = len(points)
    size, width = bye + bye % 2, _BLOCK
    fewest_byes = min(met[place, bye] for place in range(bye))

    def cost(higher: int, lower: int) -> int:
        if lower == bye:
            return (bye - higher) * _OUTWEIGHS**2
        gap = points[higher] - points[lower]
        return met[higher, lower] * _OUTWEIGHS**3 + gap**2 * _OUTWEIGHS + (lower - higher) ** 2

    def allowed(pair: Places) -> bool:
        return pair != without and (pair[1] != bye or met[pair] == fewest_byes)

    while True:
        ends = [*range(0, max(1, size - width + 1), width), size]  # The last block takes what is left over.
        blocks = [combinations(range(start, end), 2) for start, end in pairwise(ends)]
        pairs = [pair for block in blocks for pair in _matching({it: cost(*it) for it in block if allowed(it)})]
        complete = 2 * len(pairs) == size
        if len(blocks) == 1 or (complete and not any(met[pair] for pair in pairs if pair[1] != bye)):
            return pairs if complete else []
        width *= 2


def _matching(costs: dict[Places, int]) -> list[Places]:
    """As many pairs as can be made, at the least cost."""
    import networkx  # Here, as it would slow every other command.

    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from((*pair, cost) for pair, cost in costs.items())
    return sorted((min(pair), max(pair)) for pair in networkx.min_weight_matching(graph))
