"""The reply to a message with files: their list takes the usual path, and the rest a person's."""

from collections.abc import Sequence

from agent.assistant import Assistant
from agent.replies.blocks import Echo, Say
from agent.turns.turn import Turn
from channels.files.lists import is_receipt, list_in
from channels.files.pages import FileFault, Opened

FOR_A_PERSON, RECEIPT = "person.file", "person.paid"


def reply_to_files(
    assistant: Assistant,
    conversation: str,
    caption: str,
    *,
    files: Sequence[Opened],
    channel: str = "cli",
    heard: str = "",
    prefaces: Sequence[str] = (),
    message_ids: Sequence[str] = (),
    speak: bool = False,
) -> Turn:
    """A caption is about its file, so without a list it is kept for staff and not answered."""

    def notice(key: str, *, before: Sequence[Say] = ()) -> Turn:
        return assistant.notice(
            conversation,
            key,
            channel=channel,
            heard=caption,
            message_ids=message_ids,
            offer_person=True,
            prefaces=before,
            speak=speak,
        )

    faults = [file for file in files if isinstance(file, FileFault)]
    read = [file for file in files if not isinstance(file, FileFault)]
    lists = [list_in(pages, assistant.lexicon) for pages in read]
    if any(map(is_receipt, read)):
        return notice(RECEIPT)
    if not all(lists) or any(fault.needs_a_person for fault in faults):
        return notice(FOR_A_PERSON)
    if not lists:
        return notice(f"file.{faults[0]}")
    lines = [line for listed in lists for line in listed.lines]
    doubtful = [line for listed in lists for line in listed.doubtful]
    text, limits = "\n".join(filter(None, (caption, *lines))), assistant.settings
    if len(lines) + len(doubtful) > limits.max_list_lines or len(text) > limits.max_message_chars:
        return notice(f"file.{FileFault.TOO_LONG}")
    asked = [_showing("reply.doubtful", doubtful)] if doubtful else []
    if not lines:
        return notice("file.blurred", before=asked)
    unread = ["reply.unread"] if faults else []
    return assistant.reply(
        conversation,
        text,
        channel=channel,
        heard=heard,
        prefaces=[*prefaces, *unread, _showing("reply.read", lines), *asked],
        message_ids=message_ids,
        speak=speak,
    )


def _showing(key: str, lines: Sequence[str]) -> Say:
    return Say(key, {"lines": Echo("\n".join(lines), listed=True)})
