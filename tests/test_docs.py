"""The manual's examples are run as they are written, and it is held against the product."""

import doctest
import re

import pytest
from typer.main import get_command

from carromcam.cli.main import app
from carromcam.scoring.rules.house_rules import load_rules
from carromcam.scoring.rules.settings import SETTINGS, house_settings
from carromcam.scoring.text.typed_games import read_game
from tests.paths import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
SOURCE_PATH = re.compile(
    r"(?<![\w./~-])(?:\.ci|app|dashboard|docs|hardware|sample_videos|scoring|simulator|tests|tools|training|vision)"
    r"/[\w./*-]*"
)


def path_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=path_of)
def test_python_examples(page, tmp_path, monkeypatch):
    """A page's examples share their names, and may use the sample videos. Those with >>> have their output checked."""
    (tmp_path / "sample_videos").symlink_to(ROOT / "sample_videos")
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(page, "python"):
        if block.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
            assert runner.run(example, clear_globs=False).failed == 0
            names = example.globs
        else:
            exec(block, names)


def test_the_typed_game_example():
    assert read_game(blocks(ROOT / "docs/reference/typed-games.md", "text")[0]).state.winner == "A"


def test_the_house_rules_example(tmp_path):
    (tmp_path / "house.toml").write_text(blocks(ROOT / "docs/reference/rules.md", "toml")[0])
    assert house_settings(load_rules(tmp_path / "house.toml"))["target_points"] == 29


def test_every_setting_is_explained():
    manual = (ROOT / "docs/reference/rules.md").read_text(encoding="utf-8")
    assert [key for key in SETTINGS if f"`{key}`" not in manual] == []


def test_every_option_is_explained():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = {name for command in get_command(app).commands.values() for each in command.params for name in each.opts}
    assert [name for name in names if name.startswith("--") and not re.search(rf"{name}(?![\w-])", manual)] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=path_of)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [path_of(page) for page in PAGES[1:] if f"]({path_of(page)})" not in readme] == []


def quoted_code(page):
    """Everything that the page has in backticks, and each line of its shell examples."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)
    return [*re.findall(r"`([^`]+)`", prose), *"".join(blocks(page, "sh")).splitlines()]


@pytest.mark.parametrize("page", PAGES, ids=path_of)
def test_every_path_in_the_repository_exists(page):
    paths = [path for code in quoted_code(page) for path in SOURCE_PATH.findall(code)]
    assert [path for path in paths if not any(ROOT.glob(path))] == []


@pytest.mark.parametrize("page", PAGES, ids=path_of)
def test_every_make_target_exists(page):
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(encoding="utf-8"), re.MULTILINE)
    named = [target for code in quoted_code(page) for target in re.findall(r"^make ([\w-]+)", code)]
    assert [target for target in named if target not in targets] == []


@pytest.mark.parametrize("page", PAGES, ids=path_of)
def test_every_module_to_run_exists(page):
    modules = [module for code in quoted_code(page) for module in re.findall(r"python -m (\w+\.[\w.]+)", code)]
    paths = [ROOT / module.replace(".", "/") for module in modules]
    assert [path for path in paths if not (path.with_suffix(".py").exists() or (path / "__main__.py").exists())] == []
