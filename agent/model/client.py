"""One request to an OpenAI-compatible server, bounded in time and size."""

from concurrent.futures import Future
from threading import Thread
from time import monotonic
from typing import Any

import openai

from agent.model.completion import Completion
from agent.model.settings import ModelSettings
from agent.turns.interpreter import ModelError

_OPENAI = "https://api.openai.com/v1"
_NO_KEY = "unused"  # the SDK insists on a key, and local servers want none
_LARGEST_ANSWER = 1_000_000  # bytes
_LONGEST_ERROR = 300


class ModelTimeoutError(ModelError):
    def __init__(self) -> None:
        super().__init__("the turn's deadline passed")


class ModelClient:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._key = settings.api_key.get_secret_value() or _NO_KEY
        # No retries: the built-in reply is ready, and the SDK would wait out any Retry-After.
        sdk = openai.OpenAI(base_url=settings.base_url or _OPENAI, api_key=self._key, max_retries=0)
        self._completions = sdk.chat.completions.with_streaming_response

    def complete(self, request: dict[str, Any], deadline: float) -> Completion:
        """Return the answer by `deadline` on the monotonic clock, or raise ModelError."""
        body: Future[bytes] = Future()

        def fetch() -> None:
            try:
                body.set_result(self._fetch(request, deadline))
            except Exception as error:
                body.set_exception(error)

        # The SDK's time-out is per read, which a server that trickles bytes never trips.
        Thread(target=fetch, name="model-request", daemon=True).start()
        try:
            return Completion.parse(body.result(timeout=deadline - monotonic()))
        except ModelError:
            raise
        except (TimeoutError, openai.APITimeoutError):
            raise ModelTimeoutError from None
        except Exception as error:  # a broken stream raises the HTTP library's own errors
            reason = f"{type(error).__name__}: {error}".replace(self._key, "[key]")
            raise ModelError(reason[:_LONGEST_ERROR]) from error

    def _fetch(self, request: dict[str, Any], deadline: float) -> bytes:
        body = bytearray()
        with self._completions.create(
            model=self._settings.name,
            extra_body=self._settings.parameters,
            timeout=max(deadline - monotonic(), 0.001),
            **request,
        ) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if monotonic() > deadline:
                    raise ModelTimeoutError
                if len(body) > _LARGEST_ANSWER:
                    raise ModelError("the server's answer is too large")
        return bytes(body)
