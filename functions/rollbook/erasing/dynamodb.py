"""Deleting from DynamoDB."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rollbook.erasing.eraser import Eraser
from rollbook.service.context import Clock
from rollbook.store.aws import aws_failures
from rollbook.store.base import Address, Unavailable
from rollbook.store.deadline import check_deadline
from rollbook.store.dynamodb import DynamoStore

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

_AT_ONCE = 100


class DynamoRemover:
    def __init__(self, client: "DynamoDBClient", table: str) -> None:
        self._client = client
        self._table = table

    def some_in(self, partition: str) -> list[Address]:
        check_deadline()
        with aws_failures():
            page = self._client.query(
                TableName=self._table,
                KeyConditionExpression="pk = :pk",
                ExpressionAttributeValues={":pk": {"S": partition}},
                ProjectionExpression="sk",
                ConsistentRead=True,
                Limit=_AT_ONCE,
            )
        # botocore passes a garbled body off as a success, and a page may be cut short.
        if "Items" not in page or (len(page["Items"]) < 2 and "LastEvaluatedKey" in page):
            raise Unavailable("DynamoDB's answer does not say what is left")
        return [Address(partition, item["sk"]["S"]) for item in page["Items"]]

    def remove(self, addresses: Sequence[Address]) -> None:
        """One at a time, which leaves most of a partition's capacity to those who play.

        A batch would also need a right that lets its holder put.
        """
        for partition, sort in addresses:
            check_deadline()
            with aws_failures():
                key = {"pk": {"S": partition}, "sk": {"S": sort}}
                self._client.delete_item(TableName=self._table, Key=key)

    def scrub(self) -> None:
        """Nothing can be removed from point-in-time recovery, which lapses by itself."""


def dynamo_eraser(client: "DynamoDBClient", table: str, clock: Clock) -> Eraser:
    return Eraser(DynamoStore(client, table, forgiving=True), DynamoRemover(client, table), clock)
