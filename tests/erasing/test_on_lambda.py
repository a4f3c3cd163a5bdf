"""The erasing function, on moto."""

import pytest

from rollbook.erasing import handler
from rollbook.erasing.dynamodb import DynamoRemover, dynamo_eraser
from rollbook.service import layout
from rollbook.store.base import Unavailable
from rollbook.store.dynamodb import DynamoStore
from tests.faults.wire import QUERY, Wire
from tests.support.erasing import everything_in
from tests.support.evening import play_on


@pytest.fixture
def store(dynamodb):
    return DynamoStore(dynamodb, "rollbook")


@pytest.fixture
def run(admin, gm, dynamodb, clock):
    play_on(gm, 5)
    admin.delete_campaign().expect(202)
    eraser = dynamo_eraser(dynamodb, "rollbook", clock)
    return lambda: handler.work(eraser, clock)


def throttled(deliver):
    return 400, {"__type": "ThrottlingException"}


def test_a_run_stops_in_time_and_the_next_goes_on(run, dynamodb, store, clock):
    def slow(deliver):
        clock.sleep(3)
        return 200, deliver()

    wire, before = Wire(dynamodb), len(everything_in(store))
    wire.always, started = slow, clock.elapsed
    run()
    assert 0 <= clock.elapsed - started - handler.WORK_SECONDS < 3
    wire.always = None
    assert 2 < len(everything_in(store)) < before
    run()
    assert len(everything_in(store)) == 2


def test_a_few_failures_are_waited_out_and_more_are_an_error(run, dynamodb, store):
    wire = Wire(dynamodb)
    wire.script("DeleteItem", *[throttled] * 9)
    with pytest.raises(Unavailable):
        run()
    run()
    assert len(everything_in(store)) == 2


@pytest.mark.parametrize(
    "damaged", [layout.head("hen-ogledd"), layout.erasing("hen-ogledd", "contents")]
)
def test_a_damaged_head_or_job_stops_nothing(run, dynamodb, store, damaged):
    item = {"pk": {"S": damaged.partition}, "sk": {"S": damaged.sort}, "data": {"S": "{"}}
    dynamodb.put_item(TableName="rollbook", Item=item)
    run()
    assert len(everything_in(store)) == 2


@pytest.mark.parametrize("page", [b"", {"Items": [], "LastEvaluatedKey": {"pk": {"S": "x"}}}])
def test_an_answer_that_says_nothing_does_not_mean_that_nothing_is_left(dynamodb, page):
    Wire(dynamodb).script(QUERY, lambda deliver: (200, page))
    with pytest.raises(Unavailable):
        DynamoRemover(dynamodb, "rollbook").some_in("campaign#hen-ogledd")
