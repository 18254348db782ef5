"""Lists of any length."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from signoff_core.model import limits
from signoff_core.wire.common import Page

T = TypeVar("T")


class Listing(Generic[T]):
    """Iterate over it for every item, fetched as needed, or take one `page` at a time."""

    def __init__(self, fetch: Callable[[int, str | None], Page[T]]) -> None:
        self._fetch = fetch

    def page(self, *, limit: int = limits.PAGE_ITEMS, cursor: str | None = None) -> Page[T]:
        """A filtered page may be short or empty and still have a `next_cursor`."""
        return self._fetch(limit, cursor)

    def __iter__(self) -> Iterator[T]:
        page = self.page()
        yield from page.items
        while page.next_cursor:
            page = self.page(cursor=page.next_cursor)
            yield from page.items
