"""Meta's documented rules for a send, written apart from the client that they check."""

import re


class InvalidError(Exception):
    pass


def require(condition, rule):
    if not condition:
        raise InvalidError(rule)


def fits(text, limit, what):
    require(isinstance(text, str) and text.strip(), f"{what} is empty")
    require(len(text.encode("utf-16-le")) <= 2 * limit, f"{what} is over {limit}")


def distinct(values, what):
    require(len(set(values)) == len(values), f"{what} repeat")


def check_text(text):
    fits(text["body"], 4096, "text.body")


def check_buttons(action):
    replies = [button["reply"] for button in action["buttons"] if button["type"] == "reply"]
    require(1 <= len(replies) == len(action["buttons"]) <= 3, "1 to 3 reply buttons")
    for reply in replies:
        fits(reply["title"], 20, "button title")
        fits(reply["id"], 256, "button id")
    distinct([reply["title"] for reply in replies], "button titles")
    distinct([reply["id"] for reply in replies], "button ids")


def check_list(action):
    fits(action["button"], 20, "list opener")
    rows = [row for section in action["sections"] for row in section["rows"]]
    require(1 <= len(rows) <= 10, "1 to 10 rows")
    for row in rows:
        fits(row["title"], 24, "row title")
        fits(row["id"], 200, "row id")
        fits(row.get("description", "none"), 72, "row description")
    distinct([row["id"] for row in rows], "row ids")


def check_interactive(interactive):
    fits(interactive["body"]["text"], 1024, "interactive.body")
    {"button": check_buttons, "list": check_list}[interactive["type"]](interactive["action"])


def check_template(template):
    require(re.fullmatch(r"[a-z0-9_]+", template["name"]), "template name")
    require(template["language"]["code"] == "pt_BR", "template language")
    [body] = template["components"]
    [parameter] = body["parameters"]
    fits(parameter["text"], 1024, "template parameter")
    require(not re.search(r"[\n\t]| {5}", parameter["text"]), "whitespace in a parameter")


def check_document(document):
    require(document["id"] and document["filename"].endswith(".pdf"), "a document's id and name")


def check_audio(audio):
    require(audio["id"] and audio["voice"] is True and len(audio) == 2, "a voice note's fields")


def check_content(body):
    checks = {"text": check_text, "interactive": check_interactive, "template": check_template}
    checks |= {"document": check_document, "audio": check_audio}
    try:
        checks[body["type"]](body[body["type"]])
    except (KeyError, TypeError, ValueError) as error:
        raise InvalidError(f"malformed: {error!r}") from error


def check_send(body):
    require("upload" not in body, "a file goes to the media route")
    require(("to" in body) != ("recipient" in body), "exactly one of to and recipient")
    if "to" in body:
        require(re.fullmatch(r"\+\d{8,15}", body["to"]), "to is not a phone number with its plus")
    else:
        require(re.fullmatch(r"[A-Z]{2}\.[\w.]{1,128}", body["recipient"]), "not a user id")
    fits(body.get("biz_opaque_callback_data", "none"), 512, "callback data")
    check_content(body)
