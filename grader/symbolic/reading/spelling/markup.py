"""Markdown and HTML, which come along with text pasted from a page or a chat."""

import re

# A power has its base before it, so an opening `**` stands first or after a space.
_BOLD = re.compile(
    r"(?:^\s*|(?<=[\s$])(?=\*\*[^\d(\s-]))\*\*(?=\S)(.{1,300}?)(?<=\S)\*\*(?=$|[\s.,:;$])"
)
_TAGS = {"<sup>": "^{", "<sub>": "_{", "</sup>": "}", "</sub>": "}"}


def without_markup(line: str) -> str:
    if not re.search(r"\*\*|[`&<\\]", line):
        return line
    if not re.search(r"(?<!\\)\\[a-z]{2}", line):  # LaTeX out of a quoted string: \\frac
        line = line.replace("\\\\", "\\") if re.search(r"\\[a-z]{2}", line) else line
    if "\\)" not in line:  # MATLAB's `(A)\(b)`, which would open a formula in LaTeX
        line = re.sub(r"\) ?\\ ?\(", ")^{-1}(", line)
    line = re.sub(r"```(?:python|latex|tex|math|text)\b", "", line)
    line = re.sub(r"\\([_*])", r"\1", _BOLD.sub(r"\1", line))
    line = re.sub(r"</?(?:su[bp]|i|b|em|strong|code|br ?/?)>", lambda m: _TAGS.get(m[0], ""), line)
    return re.sub(r"&(?:[A-Za-z]\w{1,8}|#\d{1,5});", _entity, line)


def _entity(match: re.Match[str]) -> str:
    import html  # Its table of names is slow to load, and seldom needed.

    return html.unescape(match[0])
