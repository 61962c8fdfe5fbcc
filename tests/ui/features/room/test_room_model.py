import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otviz import InputError
from otviz.ui.features.room import model
from otviz.ui.features.room.model import Credentials, Room

PRESENTER = Credentials(key="secret")


def create_room():
    """Return a room whose clock advances 10 seconds per call, so that no rate limit applies."""
    return Room("secret", itertools.count(step=10).__next__)


@pytest.fixture
def room():
    return create_room()


def create_guest(room, token):
    return Credentials(code=room.code, guest=str(token))


def send_drawing(room, token, drawing="drawing", name=""):
    room.submit_drawing(create_guest(room, token), room.prompt, name, lambda: drawing)


def list_drawings(room):
    return [entry.drawing for entry in room.get_snapshot(PRESENTER)[2]]


def test_codes_are_unique_and_ignore_case_and_hyphens(room):
    assert len({Room("").code for _ in range(200)}) == 200
    assert room.is_guest(Credentials(code=room.code.upper().replace("-", ""), guest="a"))


@pytest.mark.parametrize("code", ["", "-", "aaaa-aaaa-aaaa", "é\ud800"])
def test_submit_drawing_requires_room_code(room, code):
    with pytest.raises(InputError, match="Scan the code"):
        room.submit_drawing(Credentials(code=code, guest="a"), room.prompt, "", pytest.fail)
    assert list_drawings(room) == []


def test_empty_key_authenticates_no_presenter():
    assert not Room("").is_presenter(Credentials())


@pytest.mark.parametrize(
    "action",
    [
        lambda room, credentials: room.remove_entry(credentials, 1),
        lambda room, credentials: room.set_locked(credentials, True),
        lambda room, credentials: room.update_prompt(credentials, kind="guess"),
        lambda room, credentials: room.restore_drawings(credentials, [("b", "drawing")]),
        Room.clear_entries,
        Room.undo_clear,
        Room.get_snapshot,
    ],
)
def test_presenter_actions_reject_other_credentials(room, action):
    send_drawing(room, "a")
    version = room.version
    for credentials in (
        create_guest(room, "a"),
        Credentials(),
        Credentials(key=room.code),
        Credentials(key="secre"),
    ):
        with pytest.raises(InputError, match="Only the presenter"):
            action(room, credentials)
    assert (room.version, room.locked, list_drawings(room)) == (version, False, ["drawing"])


@given(st.lists(st.tuples(st.integers(0, 5), st.integers())))
def test_resubmission_replaces_drawing_and_keeps_order(sends):
    room = create_room()
    for token, drawing in sends:
        send_drawing(room, token, drawing)
    assert list_drawings(room) == list(dict(sends).values())
    assert [entry.id for entry in room.get_snapshot(PRESENTER)[2]] == list(range(1, len(dict(sends)) + 1))
    for token, drawing in dict(sends).items():
        assert room.get_guest_entry(create_guest(room, token)).drawing == drawing


def test_guests_with_equal_names_have_separate_entries(room):
    send_drawing(room, "a", 1, name="Same")
    send_drawing(room, "b", 2, name="Same")
    room.remove_entry(PRESENTER, 1)
    assert list_drawings(room) == [2]
    assert room.get_guest_entry(create_guest(room, "a")) is None


def test_locking_rejects_submission_in_progress(room):
    with pytest.raises(InputError, match="locked"):
        room.submit_drawing(
            create_guest(room, "a"), room.prompt, "", lambda: room.set_locked(PRESENTER, True)
        )
    assert list_drawings(room) == []
    room.set_locked(PRESENTER, False)
    send_drawing(room, "a")
    assert list_drawings(room) == ["drawing"]


def test_clearing_can_be_undone_and_each_kind_keeps_its_list_drawings(room):
    send_drawing(room, "a", "shape")
    room.update_prompt(PRESENTER, kind="guess")
    send_drawing(room, "a", "guess")
    room.clear_entries(PRESENTER)
    room.clear_entries(PRESENTER)
    assert list_drawings(room) == []
    room.undo_clear(PRESENTER)
    assert list_drawings(room) == ["guess"]
    room.update_prompt(PRESENTER, kind="shape")
    assert list_drawings(room) == ["shape"]


def test_range_cannot_change_under_existing_guesses(room):
    room.update_prompt(PRESENTER, kind="guess")
    old = room.prompt
    room.update_prompt(PRESENTER, high=500)
    with pytest.raises(InputError, match="something else"):
        room.submit_drawing(create_guest(room, "a"), old, "", lambda: "guess")
    send_drawing(room, "a")
    with pytest.raises(InputError, match="Clear them"):
        room.update_prompt(PRESENTER, high=20)
    for high in (0, -1, float("nan"), float("inf")):
        with pytest.raises(InputError, match="range"):
            room.update_prompt(PRESENTER, high=high)
    assert room.prompt.high == 500


def test_concurrent_submissions_stop_at_capacity_and_allow_replacement(room):
    with ThreadPoolExecutor(8) as pool:
        futures = [pool.submit(send_drawing, room, token) for token in range(model.MAX_DRAWING_COUNT + 20)]
    assert len(list_drawings(room)) == model.MAX_DRAWING_COUNT
    assert sum("full" in str(future.exception()) for future in futures) == 20
    send_drawing(room, 0, "again")
    assert "again" in list_drawings(room)


def test_rate_limits_apply_per_guest_and_per_room():
    now = 0.0
    room = Room("secret", lambda: now)
    send_drawing(room, 0, "first")
    with pytest.raises(InputError, match="quick"):
        send_drawing(room, 0, "second")
    assert list_drawings(room) == ["first"]
    for token in range(1, model.MAX_SENDS_PER_MINUTE):
        send_drawing(room, token)
        room.clear_entries(PRESENTER)
    with pytest.raises(InputError, match="busy"):
        send_drawing(room, "new")
    now = 60.0
    send_drawing(room, 0, "later")
    assert list_drawings(room) == ["later"]


def test_names_are_sanitized_and_truncated(room):
    for token, name in enumerate([" <b>Zoë</b>\n*李*\0\ud800", "x" * 1000, "  "]):
        send_drawing(room, token, name=name)
    assert [entry.label for entry in room.get_snapshot(PRESENTER)[2]] == [
        "<b>Zoë</b> *李*",
        "x" * 24,
        "Drawing 3",
    ]


def test_restored_drawings_keep_their_senders(room):
    for token in "abc":
        send_drawing(room, token, f"old {token}")
    restarted = create_room()
    send_drawing(restarted, "a", "new a")
    restarted.restore_drawings(
        PRESENTER, [(entry.sender, entry.drawing) for entry in room.get_snapshot(PRESENTER)[2]]
    )
    send_drawing(restarted, "b", "new b")
    assert list_drawings(restarted) == ["new a", "new b", "old c"]
