"""Worlds on the stand-in for Foundry, whose module speaks to a real server."""

import pytest

from tests.plugins.foundry.world import FILES, World
from tests.support.api import admin_of
from tests.web.relay import relaying


@pytest.fixture(scope="package")
def foundry(server):
    """Where the stand-in is served: another origin than the service's."""
    with relaying(server.url) as relay:
        relay.files.update(FILES)
        yield relay


@pytest.fixture(scope="package")
def campaign(server):
    return admin_of(server).open_campaign("foundry")


@pytest.fixture(scope="package")
def seated(browser, pages, foundry, server, campaign):
    """Most tests share one world, in which the GM and both players have joined."""
    context = browser.new_context()
    context.on("weberror", lambda fault: pages.faults.append(fault.error.stack))
    page = context.new_page()
    page.goto(f"{foundry.url('localhost')}/stand-in/world.html")
    world = World(page, server.url)
    world.seat(world.gm, f"{server.url}/#token={campaign.token}")
    link = world.gm.run("return api.invite()")
    world.seat(world.ana, link)
    world.seat(world.rhys, link)
    yield world
    context.close()


@pytest.fixture
def world(seated, visit):
    """With `visit`, an uncaught error fails the test."""
    seated.clear_chat()
    seated.ana.requests()
    return seated


@pytest.fixture
def new_world(visit, foundry, server):
    def new_world(host="localhost", address=server.url, **options):
        page = visit(at=f"{foundry.url(host)}/stand-in/world.html", hurried=False)
        return World(page, address, **options)

    return new_world
