"""Taking conditions out of commits, and the weather in which they are missed."""

from tests.simulation.table import Weather, kind_of

# Most conditions matter only after a torn read, so these evenings are full of them.
TORN = Weather(stalled=0.5, read_in_pieces=1, latency=0.05, lag=0.05)
LAGGING = Weather(stalled=0.3, latency=0.01, lag=0.1)
SLOW = Weather(latency=0.3, lag=0.3)


def without_conditions_on(*kinds, in_checks=False):
    """In the commits that write; or else in those that only check, before a refusal."""

    def weaken(changes):
        if all(change.data is None for change in changes) != in_checks:
            return changes
        return [
            change._replace(expected_version=None) if kind_of(change.address) in kinds else change
            for change in changes
        ]

    return weaken
