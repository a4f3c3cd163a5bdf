"""The Lambda entry points in this process, on moto."""

import os
from contextlib import contextmanager
from pkgutil import resolve_name
from unittest.mock import patch

import boto3
from moto import mock_aws

from rollbook.api import lambda_handlers
from rollbook.erasing import handler as erasing
from rollbook.push import handlers
from tests.support import events
from tests.support.feed_events import websocket_api


def deliver(handler, event):
    return resolve_name(handler)(event, None)


def start_cold():
    for made in (lambda_handlers.app_for, handlers.doorway, handlers.announcer, erasing.eraser):
        made.cache_clear()


@contextmanager
def stack_in_moto(**table):
    """Yields the variables, which are also set, and the WebSocket API."""
    with mock_aws(config={"core": {"reset_boto3_session": False}}), websocket_api() as api:
        variables = events.set_up(boto3.client("dynamodb"), boto3.client("secretsmanager"), **table)
        variables["ROLLBOOK_FEED_URL"] = api.url
        variables["ROLLBOOK_FEED_TOPIC"] = boto3.client("sns").create_topic(Name="feed")["TopicArn"]
        start_cold()
        try:
            with patch.dict(os.environ, variables):
                yield variables, api
        finally:
            start_cold()
