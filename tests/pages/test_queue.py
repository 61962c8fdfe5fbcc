import pytest

from otviz.jobs import queues, shared_jobs
from otviz.ui.components import distance_label, download_menu


@pytest.fixture
def queued_labels(monkeypatch):
    """Another session's job blocks the heavy queue until the page has shown its position in it."""
    queue, labels, format_label = queues.JobQueue(1), [], distance_label.format_queued_label
    queue.add_job("other session's job")

    def record_label_and_unblock(queue_position):
        labels.append(format_label(queue_position))
        queue.remove_job("other session's job")
        return labels[-1]

    monkeypatch.setattr(queues, "HEAVY_QUEUE", queue)
    monkeypatch.setattr(distance_label, "format_queued_label", record_label_and_unblock)
    return labels


def test_large_image_shows_its_queue_position_and_is_then_solved(run_page, queued_labels):
    page = run_page("images.py", "images", source={"preset": "Heart"}, target={"preset": "Disc"}, size=256)
    assert "1 large problem is ahead" in queued_labels[0]
    assert any("otviz-readout exact" in element.proto.body for element in page.get("html"))


@pytest.mark.usefixtures("queued_labels")
@pytest.mark.parametrize(("is_saturated", "preset", "preview_count"), [(False, "Star", 2), (True, "Ring", 1)])
def test_saturated_server_computes_only_the_first_preview(
    run_page, monkeypatch, is_saturated, preset, preview_count
):
    requested_keys, get_or_start_job = set(), shared_jobs.get_or_start_job

    def record_key(key, *arguments, **options):
        requested_keys.add(key)
        return get_or_start_job(key, *arguments, **options)

    monkeypatch.setattr(queues.JobQueue, "is_saturated", is_saturated)
    monkeypatch.setattr(shared_jobs, "get_or_start_job", record_key)
    run_page("images.py", "images", source={"preset": "Heart"}, target={"preset": preset}, size=256)
    assert sum("preview" in key for key in requested_keys) == preview_count


def test_download_from_a_saturated_server_equals_the_one_from_an_idle_server(run_page, monkeypatch):
    downloads, files = {}, []
    monkeypatch.setattr(
        download_menu, "show_row", lambda _, *row: downloads.update({item.file_name: item for item in row})
    )
    for is_saturated in (True, False):
        monkeypatch.setattr(queues.JobQueue, "is_saturated", is_saturated)
        run_page("images.py", "images", source={"preset": "Spiral"}, target={"preset": "Star"}, size=64)
        files.append(downloads["frame.png"].create_file())
    assert files[0] == files[1]
