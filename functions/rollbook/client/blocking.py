"""Running the client's coroutines with no event loop.

The client's logic is written once, as coroutines that await nothing but their connection. One that
blocks never suspends them, so each runs to its end in one step, in the caller's own thread.
"""

import sys
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Generator
from typing import TypeVar, cast

T = TypeVar("T")


def finish(work: Awaitable[T]) -> T:
    # A loop that is running in this thread would adopt our generators, and close them as it ends.
    hooks = sys.get_asyncgen_hooks()
    try:
        sys.set_asyncgen_hooks(None, None)
        next(work.__await__())
    except StopIteration as done:
        return cast("T", done.value)
    finally:
        sys.set_asyncgen_hooks(*hooks)
    raise RuntimeError("The client awaited something other than its connection.")


def each(items: AsyncIterator[T]) -> Generator[T, None, None]:
    async def take() -> T:
        return await anext(items)  # Within `finish`, since the first `anext` is when a loop adopts.

    try:
        while True:
            yield finish(take())
    except StopAsyncIteration:
        return
    finally:
        if isinstance(items, AsyncGenerator):
            finish(items.aclose())
