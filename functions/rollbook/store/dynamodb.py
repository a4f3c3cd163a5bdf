"""The store on AWS: one DynamoDB table, keyed by `pk` and `sk`."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from botocore.exceptions import ClientError

from rollbook.store.aws import aws_failures
from rollbook.store.base import (
    ABSENT,
    Address,
    Change,
    Document,
    Unavailable,
    WriteConflict,
    from_damaged_text,
    to_text,
)
from rollbook.store.deadline import check_deadline

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

_KEYS_PER_BATCH = 100
_LOST_RACE = {"ConditionalCheckFailed", "TransactionConflict"}


class DynamoStore:
    def __init__(self, client: "DynamoDBClient", table: str, *, forgiving: bool = False) -> None:
        """A `forgiving` store reads on past a damaged document, which it gives as `UNREADABLE`."""
        self._client = client
        self._table = table
        self._document = _damaged_document if forgiving else _document

    def get(self, addresses: Sequence[Address]) -> dict[Address, Document]:
        found: dict[Address, Document] = {}
        wanted: list[Any] = [_key(address) for address in dict.fromkeys(addresses)]
        while wanted:
            batch, wanted = wanted[:_KEYS_PER_BATCH], wanted[_KEYS_PER_BATCH:]
            request = {self._table: {"Keys": batch, "ConsistentRead": True}}
            answer = _read(self._client.batch_get_item, "Responses", RequestItems=request)
            for document in map(self._document, answer["Responses"].get(self._table, [])):
                found[document.address] = document
            # An unprocessed key is not an absent one.
            if unprocessed := answer.get("UnprocessedKeys", {}).get(self._table):
                if len(unprocessed["Keys"]) == len(batch):
                    raise Unavailable("DynamoDB processed none of the keys")
                wanted += unprocessed["Keys"]
        return found

    def range(
        self, partition: str, low: str, high: str, *, page_size: int, descending: bool = False
    ) -> Iterator[Document]:
        if low > high:  # DynamoDB takes this for a mistake.
            return
        query: dict[str, Any] = {
            "TableName": self._table,
            "KeyConditionExpression": "pk = :pk AND sk BETWEEN :low AND :high",
            "ExpressionAttributeValues": {
                ":pk": {"S": partition},
                ":low": {"S": low},
                ":high": {"S": high},
            },
            "ScanIndexForward": not descending,
            "ConsistentRead": True,
            "Limit": page_size,
        }
        while True:
            page = _read(self._client.query, "Items", **query)
            yield from map(self._document, page["Items"])
            if "LastEvaluatedKey" not in page:  # An empty page may still have more behind it.
                return
            query["ExclusiveStartKey"] = page["LastEvaluatedKey"]

    def commit(self, changes: Sequence[Change]) -> None:
        check_deadline()
        with aws_failures():
            try:
                self._client.transact_write_items(TransactItems=list(map(self._action, changes)))
            except ClientError as error:
                reasons = error.response.get("CancellationReasons", [])
                if any(reason.get("Code") in _LOST_RACE for reason in reasons):
                    raise WriteConflict from error
                raise

    def advance(self, address: Address, by: int, low: int, high: int) -> int:
        check_deadline()
        absent = " OR attribute_not_exists(pk)" if low <= ABSENT <= high else ""
        with aws_failures():
            try:
                answer: Any = self._client.update_item(
                    TableName=self._table,
                    Key=_key(address),
                    UpdateExpression="SET #data = :empty ADD version :by",
                    ConditionExpression=f"version BETWEEN :low AND :high{absent}",
                    ExpressionAttributeNames={"#data": "data"},
                    ExpressionAttributeValues={
                        ":empty": {"S": "{}"},
                        ":by": {"N": str(by)},
                        ":low": {"N": str(low)},
                        ":high": {"N": str(high)},
                    },
                    ReturnValues="ALL_NEW",
                    ReturnValuesOnConditionCheckFailure="ALL_OLD",
                )
            except ClientError as error:
                refused: Any = error.response
                if refused.get("Error", {}).get("Code") != "ConditionalCheckFailedException":
                    raise
                return _document(refused["Item"]).version if "Item" in refused else ABSENT
        return _document(_holding("Attributes", answer)["Attributes"]).version - by

    def _action(self, change: Change) -> Any:
        address, expected, data = change
        action: dict[str, Any] = {"TableName": self._table}
        if expected == ABSENT:
            action["ConditionExpression"] = "attribute_not_exists(pk)"
        else:
            action["ConditionExpression"] = "version = :expected"
            action["ExpressionAttributeValues"] = {":expected": {"N": str(expected)}}
        if data is None:
            return {"ConditionCheck": action | {"Key": _key(address)}}
        item = _key(address) | {"version": {"N": str(expected + 1)}, "data": {"S": to_text(data)}}
        return {"Put": action | {"Item": item}}


def _read(operation: Callable[..., Any], holding: str, **parameters: Any) -> Any:
    check_deadline()
    with aws_failures():
        return _holding(holding, operation(**parameters))


def _holding(field: str, answer: Any) -> Any:
    if field not in answer:  # botocore passes an empty or garbled body off as a success.
        raise Unavailable(f"DynamoDB's answer has no {field}")
    return answer


def _key(address: Address) -> dict[str, Any]:
    return {"pk": {"S": address.partition}, "sk": {"S": address.sort}}


def _document(item: Mapping[str, Any]) -> Document:
    address = Address(item["pk"]["S"], item["sk"]["S"])
    return Document(address, int(item["version"]["N"]), json.loads(item["data"]["S"]))


def _damaged_document(item: Mapping[str, Any]) -> Document:
    version, data = item.get("version", {}).get("N", ""), item.get("data", {})
    return Document(
        Address(item["pk"]["S"], item["sk"]["S"]),
        int(version) if version.isdecimal() else ABSENT,
        from_damaged_text(data.get("S") or data.get("B", "")),
    )
