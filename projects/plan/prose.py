"""The Markdown that bodies and comments may hold."""

import nh3
from markdown_it import MarkdownIt
from mdformat.renderer import MDRenderer


def _parser() -> MarkdownIt:
    """No HTML; no headings, which belong to the plan; and no images, which would call on a host of the writer's."""
    return MarkdownIt("commonmark", {"html": False, "breaks": True}).disable(["image", "heading", "lheading"])


_for_pages = _parser().enable(["table", "strikethrough"])
_for_files = _parser()
_cleaner = nh3.Cleaner(url_schemes={"http", "https", "mailto"}, url_relative="deny")


def as_html(text: str) -> str:
    return _cleaner.clean(_for_pages.render(text))


def as_markdown(text: str) -> str:
    """Written again from its tokens, so that any other reader sees what the page shows, and nothing spills over."""
    options = {**_for_files.options, "mdformat": {"number": True}, "parser_extension": [], "codeformatters": {}}
    return MDRenderer().render(_for_files.parse(text + "\n"), options, {}).strip()
