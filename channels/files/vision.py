"""A picture's lines, by a vision model, which also reads handwriting. It only copies."""

from collections.abc import Callable

from agent.model.client import ModelClient
from agent.model.settings import ModelSettings
from agent.turns.interpreter import ModelError
from catalog.tables import DATA
from channels.files.pages import MAX_LINE_CHARS, MAX_LINES, Page, PageLine

_UNSURE = "?"


class Vision:
    def __init__(
        self, settings: ModelSettings, spent_today: Callable[[], int], spend: Callable[[int], None]
    ) -> None:
        self._client = ModelClient(settings)
        self._budget = settings.tokens_per_day
        self._spent_today = spent_today
        self._spend = spend
        self._prompt = (DATA / "model" / "copy.md").read_text(encoding="utf-8")

    def read(self, jpeg: str, deadline: float) -> Page:
        """Raises ModelError."""
        if self._spent_today() >= self._budget:
            raise ModelError("the day's tokens are spent")
        url = f"data:image/jpeg;base64,{jpeg}"
        content = [
            {"type": "text", "text": self._prompt},
            {"type": "image_url", "image_url": {"url": url, "detail": "high"}},
        ]
        request = {"messages": [{"role": "user", "content": content}]}
        answer = self._client.complete(request, deadline)
        self._spend(answer.tokens)
        if answer.fault:  # half a list would pass for the whole
            raise ModelError(answer.fault)
        lines = [line for line in answer.text.splitlines() if not line.startswith("```")]
        if len(lines) > MAX_LINES or any(len(line) > MAX_LINE_CHARS for line in lines):
            raise ModelError("the answer is longer than any picture's text")
        return Page(tuple(PageLine(line, _UNSURE in line) for line in lines), is_picture=True)
