"""Work of one thread neither blocks nor outruns another."""

import threading

from otviz import from_samples
from otviz.core.caching import cached_property
from otviz.core.parallel import map_in_parallel
from otviz.core.sequence import MassSequence, StepPrefetcher


def test_cached_properties_of_two_instances_compute_at_once():
    barrier = threading.Barrier(2, timeout=30)

    class Solver:
        @cached_property
        def arrival_index(self):
            return barrier.wait()

    first, second = Solver(), Solver()
    thread = threading.Thread(target=lambda: first.arrival_index)
    thread.start()
    index = second.arrival_index
    thread.join()
    assert {first.arrival_index, index} == {0, 1}


def test_map_in_parallel_keeps_order_and_stops_with_its_consumer():
    started_items = []
    results = map_in_parallel(lambda item: started_items.append(item) or 2 * item, range(100))
    assert [next(results) for _ in range(3)] == [0, 2, 4]
    results.close()
    assert len(started_items) <= 7


def test_step_prefetcher_returns_the_requested_step_in_any_order():
    positions = [0, 1, 3, 7, 15, 31]
    prefetcher = StepPrefetcher(MassSequence([from_samples([position]) for position in positions]))
    indices = [0, 0, 1, 2, 4, 1, 3, 4, 4]
    assert [prefetcher.solve_step(index).transport.distance for index in indices] == [2**i for i in indices]
