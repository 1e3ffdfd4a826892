"""Users' text stays text. Every title, name and level passes through one of these."""

import html as _html
import re

UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    return UNPRINTABLE.sub(" ", text).strip()


def markdown(text: str) -> str:
    r"""Escape all ASCII punctuation: citations, mathematics and shortcodes each start with some.

    >>> print(markdown("$60K - @home"))
    \$60K \- \@home
    """
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", one_line(text))


def plain_markdown(text: str) -> str:
    """As `markdown`, but harmless text is left as it is, to read well in a terminal too."""
    return text if re.fullmatch(r"[^\W_][\w .,-]*", text) else markdown(text)


def html(text: str) -> str:
    """For raw HTML. Quarto expands shortcodes even there, so braces are hidden too."""
    return re.sub(r"[{}`]", lambda m: f"&#{ord(m[0])};", _html.escape(one_line(text)))


def typst(text: str) -> str:
    """A Typst string."""
    return '"' + re.sub(r'["\\{}`]', lambda m: f"\\u{{{ord(m[0]):x}}}", one_line(text)) + '"'


def metadata(text: str) -> str:
    """For a document's metadata, where Quarto expands a shortcode even if it is escaped."""
    return f"`{html(text)}`{{=html}}`#{typst(text)};`{{=typst}}" if "{" in text else markdown(text)
