"""A beam search that keeps every edge into each node, so that it gives both the best path and each edge's chance.

The best path is Viterbi's, and the chances come from the forward-backward algorithm.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

Node = TypeVar("Node", bound=Hashable)
Label = TypeVar("Label")

WIDEST_BEAM = 32  # Nodes kept after each step, and as many again of rivals.
LEAST_SHARE = 1e-6  # Of the likeliest node's weight. Later play can seldom make up for more.
LEAST_RIVAL_SHARE = 1e-14  # The same for a rival, beside the likeliest node that is not one.


class Edge(NamedTuple, Generic[Node, Label]):
    """A weighted move from a node of one step to a node of the next."""

    start: Node
    end: Node
    weight: float
    label: Label


class _Column(NamedTuple, Generic[Node, Label]):
    """The nodes that are kept after one step, and the edges that lead into them."""

    totals: dict[Node, float]  # The weight of all paths to each node. They sum to 1, and the greatest is first.
    best: dict[Node, tuple[float, Edge[Node, Label] | None]]  # The best path's weight, and its last edge.
    edges: list[Edge[Node, Label]]


class Lattice(Generic[Node, Label]):
    """The steps of a search so far. It starts from `roots`, which are nodes with their weights."""

    def __init__(self, roots: dict[Node, float]) -> None:
        self._columns: list[_Column[Node, Label]] = [_Column(roots, {n: (w, None) for n, w in roots.items()}, [])]

    def __len__(self) -> int:
        """The number of steps."""
        return len(self._columns) - 1

    @property
    def likeliest(self) -> Node:
        """The node with the greatest total after the last step."""
        return next(iter(self._columns[-1].totals))

    def cut(self, steps: int) -> None:
        """Forget all but the first `steps` steps."""
        del self._columns[steps + 1 :]

    def extend(
        self,
        transitions: Callable[[Node, float], Iterable[tuple[Node, float, Label]]],
        is_rival: Callable[[Node], bool] = lambda _: False,
    ) -> None:
        """Add a step. `transitions` gets a node and the least useful weight, and gives (end, weight, label) triples.

        Nodes for which `is_rival` holds have a beam of their own, so that they outlast a long spell in which the others
        are far likelier.
        """
        last, totals = self._columns[-1], defaultdict[Node, float](float)
        # `most` is the greatest weight so far in each beam: the rivals' is under True.
        edges, most = list[Edge[Node, Label]](), {False: 0.0, True: 0.0}
        for start, total in last.totals.items():
            rival = is_rival(start)
            for end, weight, label in transitions(start, LEAST_SHARE * most[rival] / total):
                if total * weight > LEAST_SHARE * most[beam := is_rival(end)]:
                    edges.append(Edge(start, end, weight, label))
                    totals[end] += total * weight
                    most[beam] = max(most[beam], total * weight)
        # Keep the likeliest nodes of each beam.
        kept, room = dict[Node, float](), dict.fromkeys(most, WIDEST_BEAM)
        for node in sorted(totals, key=totals.__getitem__, reverse=True):
            beam = is_rival(node)
            if room[beam] and totals[node] >= max(LEAST_SHARE * most[beam], LEAST_RIVAL_SHARE * most[False]):
                kept[node], room[beam] = totals[node], room[beam] - 1
        # Scale the totals to sum to 1, and note the best way into each node.
        scale, best = sum(kept.values()), dict[Node, tuple[float, Edge[Node, Label] | None]]()
        edges = [edge._replace(weight=edge.weight / scale) for edge in edges if edge.end in kept]
        for edge in edges:
            weight = last.best[edge.start][0] * edge.weight
            if edge.end not in best or weight > best[edge.end][0]:
                best[edge.end] = weight, edge
        self._columns.append(_Column({node: total / scale for node, total in kept.items()}, best, edges))

    def best_path(self) -> list[Edge[Node, Label]]:
        """The edges of the likeliest path, one for each step."""
        best, path = self._columns[-1].best, list[Edge[Node, Label]]()
        node = max(best, key=lambda node: best[node][0])
        for column in reversed(self._columns):
            if edge := column.best[node][1]:
                path.append(edge)
                node = edge.start
        return path[::-1]

    def chances(self) -> list[list[tuple[Edge[Node, Label], float]]]:
        """For each step, the chance that the true path takes each edge, given all the steps."""
        later, steps = dict.fromkeys(self._columns[-1].totals, 1.0), []
        for index in range(len(self), 0, -1):
            earlier, totals, step = defaultdict[Node, float](float), self._columns[index - 1].totals, []
            for edge in self._columns[index].edges:
                if onward := edge.weight * later.get(edge.end, 0):
                    earlier[edge.start] += onward
                    step.append((edge, totals[edge.start] * onward))
            later = earlier
            steps.append(step)
        return steps[::-1]
