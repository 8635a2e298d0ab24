from pathlib import Path

import pytest

from guardrails.check import check
from tests.guardrails.shelves import shelf


def read_drafts(sign):
    group = ()
    for line in Path(__file__).with_name("drafts.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            group = tuple(line[2:].split(" | "))
        elif line.startswith(sign):
            yield (*group, line[2:].replace("\\n", "\n"))


TRUE, FALSE = list(read_drafts("+ ")), list(read_drafts("- "))


@pytest.mark.parametrize(("rows", "question", "draft"), TRUE)
def test_true_draft_passes(rows, question, draft):
    assert check(draft, question, shelf(rows)).violations == ()


@pytest.mark.parametrize(("rows", "question", "draft"), FALSE)
def test_false_draft_is_blocked(rows, question, draft):
    assert not check(draft, question, shelf(rows)).ok
