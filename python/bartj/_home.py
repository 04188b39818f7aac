"""Where the wheel keeps Java and the jars."""

from pathlib import Path

HOME = Path(__file__).absolute().parent / "home"
