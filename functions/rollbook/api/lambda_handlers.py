"""The entry points that template.yaml names."""

import os
from collections import Counter
from functools import cache
from typing import Any

from rollbook.api.startup import nothing_collected

# We ship none, and pydantic would read every package's metadata to look for them.
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")

with nothing_collected():
    from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

    from rollbook.api.app import App
    from rollbook.api.cors import read_origins
    from rollbook.api.route import Function
    from rollbook.inputs.model import Json
    from rollbook.service.context import Service
    from rollbook.service.published_keys import PublishedKeys
    from rollbook.service.vault import Vault
    from rollbook.store.aws import SECRETS_LAG_SECONDS, aws_client, read_secret
    from rollbook.store.dynamodb import DynamoStore


def write(event: Json, context: Any) -> Json:
    if "ResponseURL" in event:  # From CloudFormation, for the template's PublishedKeys.
        from rollbook.api.deploying import publish_keys

        publish_keys(event, service_on_lambda)
        return {}
    if event.get("source") == "aws.events":  # The template's PublishingSchedule.
        service_on_lambda().vault.keyring()  # A new vault fetches the secret, and publishes.
        return {}
    return app_for("write")(event, context)


def read(event: Json, context: Any) -> Json:
    return app_for("read")(event, context)


def odds(event: Json, context: Any) -> Json:
    return app_for("odds")(event, context)


@cache
@nothing_collected()
def app_for(function: Function) -> App:
    return App(
        service_on_lambda(),
        function=function,
        allowed_origins=read_origins(os.environ.get("ROLLBOOK_ALLOWED_ORIGINS", "*")),
        publish_counts=publish_counts,
    )


def service_on_lambda() -> Service:
    store = DynamoStore(aws_client("dynamodb"), os.environ["ROLLBOOK_TABLE"])
    vault = Vault(
        lambda: read_secret(os.environ["ROLLBOOK_MASTER_SECRET_ID"]),
        lambda: read_secret(os.environ["ROLLBOOK_ADMIN_TOKEN_ID"]),
        published=PublishedKeys(store),
        lag_seconds=SECRETS_LAG_SECONDS,
    )
    return Service(
        store,
        vault,
        public_url=os.environ.get("ROLLBOOK_PUBLIC_URL", "").rstrip("/"),
        feed_url=os.environ.get("ROLLBOOK_FEED_URL", ""),
        frame_origins=read_origins(os.environ.get("ROLLBOOK_FRAME_ORIGINS", "")),
    )


def publish_counts(counts: Counter[str]) -> None:
    metrics = EphemeralMetrics(namespace="Rollbook")
    for name, count in counts.items():
        metrics.add_metric(name, MetricUnit.Count, count)
    metrics.flush_metrics()
