"""The ninety-minute course, whose scenes are in `course.toml`.

An entry has the fields of a `Scene` and its `minutes`. An exercise also has an `answer`, which goes into its
notes and into a last scene, so that a hand-out without notes has it too.
"""

import tomllib
from pathlib import Path
from typing import Any

from otviz.io.decks import TEXT_PAGE_NAME, Deck, Scene

_ANSWERS_PER_SCENE = 3


def create_course_deck() -> Deck:
    document = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    answers: list[str] = []
    scenes, start_minute = [], 0
    for entry in document["scenes"]:
        scenes.append(_create_scene(entry, start_minute))
        start_minute += entry["minutes"]
        if "answer" in entry:
            answers.append(f"{len(answers) + 1}. {entry['answer'].strip()}")
    for index in range(0, len(answers), _ANSWERS_PER_SCENE):
        group = answers[index : index + _ANSWERS_PER_SCENE]
        title = f"Answers to exercises {index + 1} to {index + len(group)}"
        scenes.append(Scene(TEXT_PAGE_NAME, {}, title, "\n\n".join(group), "For the hand-out."))
    return Deck(tuple(scenes), document["title"])


def _create_scene(entry: dict[str, Any], start_minute: int) -> Scene:
    timing = f"**{entry['minutes']} min, from {start_minute // 60}:{start_minute % 60:02}.**"
    notes = f"{timing} {entry['notes'].strip()}"
    if "answer" in entry:
        notes += f"\n\n**Answer.** {entry['answer'].strip()}"
    return Scene(
        entry.get("page", TEXT_PAGE_NAME),
        entry.get("values", {}),
        entry["title"],
        entry["caption"].strip(),
        notes,
        entry.get("section", 0),
    )
