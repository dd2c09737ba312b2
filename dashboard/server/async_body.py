"""A response's body that is waited for without a thread."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Iterator


class AsyncBody(ABC):
    """Give it to a response with `direct_passthrough`. The server reads it asynchronously, and then closes it."""

    @abstractmethod
    def __aiter__(self) -> AsyncGenerator[bytes]: ...

    @abstractmethod
    def close(self) -> None: ...

    def __iter__(self) -> Iterator[bytes]:
        """The same, as WSGI asks of every body."""
        with asyncio.Runner() as runner:
            chunks = aiter(self)
            while chunk := runner.run(anext(chunks, b"")):
                yield chunk
