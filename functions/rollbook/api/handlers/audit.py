from rollbook.api.reply import Reply, json_reply
from rollbook.api.request import Request
from rollbook.service import entries, search, stats


def list_entries(request: Request) -> Reply:
    return json_reply(entries.list_entries(request.context, request.query(entries.LogQuery)))


def get_entry(request: Request) -> Reply:
    return json_reply(entries.get_entry(request.context, request.seq()))


def find_rolls(request: Request) -> Reply:
    return json_reply(search.find_rolls(request.context, request.query(search.RollQuery)))


def get_stats(request: Request) -> Reply:
    return json_reply(stats.stats(request.context, request.query(stats.StatsQuery)))
