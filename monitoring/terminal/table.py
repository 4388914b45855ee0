"""Prints one video's result for people to read."""

from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

_KINDS = {
    "falls": ("FALL", "bold red"),
    "concerns": ("Concern", "yellow"),
    "activities": ("Care", "bold green"),
    "objects": ("Object", ""),
    "unknown_objects": ("Unknown object", ""),
    "postures": ("Posture", ""),
    "gaps": ("Not seen", "yellow"),
}


def print_table(result: dict[str, Any]) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(_printable(result["file"]), style="bold")
    if "error" in result:
        console.print(f"{result['error']}\n", style="red")
        return
    start = "nothing states when it began"
    if result["started_at"]:
        either = f" or {result['or_started_at']}" if result["or_started_at"] else ""
        start = f"began {result['started_at']}{either}, from {result['started_at_source']}"
    console.print(f"{_clock(result['seconds'])} long; {start}.")
    rows = [(row, kind) for kind in _KINDS for row in result[kind]]
    table = Table("From", "To", "What", "Detail", box=None)
    for row, kind in sorted(rows, key=lambda pair: pair[0]["start"]):
        label, style = _KINDS[kind]
        table.add_row(_clock(row["start"]), _clock(row["end"]), label, _detail(row), style=style)
    console.print(table if rows else "Nobody and nothing was seen.")
    console.print()


def _detail(row: dict[str, Any]) -> Text:
    parts = [
        f"person {value}" if name == "person" else value.replace("_", " ")
        for name, value in row.items()
        if name not in ("start", "end")
    ]
    return Text(_printable(", ".join(parts)))


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"
