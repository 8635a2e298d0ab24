"""The docs cover the whole public surface, and their examples run."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest

import balcao
from balcao.cli import COMMANDS, cli
from balcao.settings import ENVIRONMENT, Settings, setting_names

ROOT = Path(__file__).parents[2]
PAGES = {
    page.name: page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
# Of cases.toml, limits.toml, sizing.toml, wording.toml and families.toml.
OTHER_FILES_SECTIONS = {
    "case",
    "derive",
    "discount",
    "delivery",
    "free_delivery",
    "rule",
    "search",
    "concrete_mixer",
    "cement",
}


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.M | re.S)
    return [
        pytest.param(code, id=name)
        for name, text in PAGES.items()
        for code in pattern.findall(text)
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(code, tmp_path):
    subprocess.run([sys.executable, "-X", "utf8", "-c", code], cwd=tmp_path, check=True)


@pytest.mark.parametrize("code", blocks("toml"))
def test_settings_examples_are_valid(code):
    sections = tomllib.loads(code)
    Settings.model_validate({k: v for k, v in sections.items() if k not in OTHER_FILES_SECTIONS})


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_documented(name):
    command = cli.get_command(None, name)
    page = PAGES["commands.md"]
    subcommands = command.commands if isinstance(command, click.Group) else {"": command}
    for subname, subcommand in subcommands.items():
        call = f"balcao {name} {subname}".strip()
        row = re.search(rf"^\| `{call}[ `].*", page, re.M)
        assert row, f"docs/commands.md has no row for `{call}`"
        options = [p.opts[0] for p in subcommand.params if isinstance(p, click.Option)]
        shared = page.partition("## Shared options")[2].partition("\n## ")[0]
        assert [o for o in options if not re.search(rf"{o}(?![\w-])", row[0] + shared)] == []


def test_every_setting_and_public_name_is_documented():
    names = setting_names()
    settings = [name for name in names if not any(n.startswith(f"{name}.") for n in names)]
    assert [n for n in [*settings, *ENVIRONMENT] if f"`{n}`" not in PAGES["settings.md"]] == []
    assert [name for name in balcao.__all__ if f"`{name}" not in PAGES["api.md"]] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files_and_headings(name):
    folder = ROOT if name == "README.md" else ROOT / "docs"
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[name]):
        target = folder / (file or name)
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    table = PAGES["README.md"].partition("## Documentation")[2]
    assert [name for name in PAGES if f"(docs/{name})" not in table] == ["README.md"]


def test_the_architecture_names_files_that_exist():
    paths = re.findall(r"`(\w+/[\w./-]*)`", PAGES["architecture.md"])
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []
