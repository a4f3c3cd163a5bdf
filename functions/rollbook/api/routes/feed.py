from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2
from typing_extensions import TypedDict

from rollbook.api.addresses import own_address
from rollbook.api.route import CAMPAIGN
from rollbook.api.router import Router
from rollbook.inputs.model import Input
from rollbook.ledger.access import ANY_KEY
from rollbook.service.append import Answered
from rollbook.service.context import Context
from rollbook.service.feed import issue_ticket

router = Router("Feed", "The feed tells a client when the log has grown.")

SOCKET_PATH = "/v1/feed"
"""Under `rollbook serve`. On AWS the sockets have an API of their own."""


class FeedAddress(TypedDict):
    url: str
    """A WebSocket address. It holds a ticket, and never a token."""
    expires_at: str
    """When the ticket stops opening sockets. One that is open by then stays open."""


@router.operation(
    "POST",
    CAMPAIGN + "/feed",
    function="read",
    who=ANY_KEY,
    summary="Get an address for the feed",
    successes={201: "An address, with a new ticket."},
)
def open_feed(
    context: Context, event: APIGatewayProxyEventV2, body: Input
) -> Answered[FeedAddress]:
    """After each commit, a socket opened there is sent the campaign's id and the new head's `seq`.

    Read `entries?after=` on each message, on each connection and once a minute. Nothing is
    recorded, so this is safe to repeat.
    """
    ticket = issue_ticket(context)
    here = own_address(context.service, event).replace("http", "ws", 1) + SOCKET_PATH
    url = f"{context.service.feed_url or here}?ticket={ticket.text}"
    return Answered(FeedAddress(url=url, expires_at=ticket.expires_at), replayed=False)
