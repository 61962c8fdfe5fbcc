"""Uploads that overlap with other events. Intercepted requests force each order."""

import numpy as np
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg


def create_file(name, text):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


class UploadInterceptor:
    """Holds each file's request in the browser until it is released."""

    def __init__(self, app):
        self.app, self.routes = app, []
        app.page.route("**/_stcore/upload_file/**", self.hold_request)

    def hold_request(self, route):
        if route.request.method == "PUT":
            self.routes.append(route)

    def start_upload(self, label, *files):
        """Returns the function that lets these files reach the server."""
        first = len(self.routes)
        self.app.page.get_by_label(label).locator("input[type=file]").set_input_files(list(files))
        self.app.wait_until(lambda: len(self.routes) >= first + len(files))
        routes = self.routes[first:]
        return lambda: [route.continue_() for route in routes]


def expect_distance(app, text):
    expect(app.page.locator(".otviz-readout.exact output")).to_have_text(text)


def test_upload_url_response_survives_rerun(open_app, start_server, tmp_path):
    """The server sends nothing between the request for the URL and the start of the next run."""
    (tmp_path / "sitecustomize.py").write_text(
        """
from streamlit.runtime.app_session import AppSession

request_urls, clear_queue = AppSession._handle_file_urls_request, AppSession._clear_queue
flush_queue, request_rerun = AppSession.flush_browser_queue, AppSession.request_rerun

def record_rerun(session, client_state):
    session.last_request = client_state
    request_rerun(session, client_state)

def request_urls_and_rerun(session, request):
    session.is_held = True
    request_urls(session, request)
    request_rerun(session, session.last_request)

def clear_and_release(session, *arguments):
    clear_queue(session, *arguments)
    session.is_held = False

AppSession.request_rerun = record_rerun
AppSession._handle_file_urls_request, AppSession._clear_queue = request_urls_and_rerun, clear_and_release
AppSession.flush_browser_queue = lambda session: [] if vars(session).get("is_held") else flush_queue(session)
"""
    )
    with start_server(PYTHONPATH=str(tmp_path)) as address:
        app = open_app("/", base_url=address, reduced_motion="reduce")
        app.wait_for_exact_result()
        for label, column in (("Source", 2), ("Target", 9)):
            np.save(tmp_path / f"{label}.npy", np.outer(np.ones(16), np.arange(16) == column))
            app.upload_file(label, tmp_path / f"{label}.npy")
        expect_distance(app, "7")


def test_second_upload_arrives_after_first_resets_uploader(open_app):
    app, held_reruns, label = open_app("/1d", reduced_motion="reduce"), [], "Upload a file as the source"

    def connect_client(client):
        server = client.connect_to_server()

        def forward_message(message):
            is_rerun = BackMsg.FromString(message).HasField("rerun_script")
            if is_rerun and b"first.csv" in message and not held_reruns:
                held_reruns.append(lambda: server.send(message))
            else:
                server.send(message)

        client.on_message(forward_message)

    app.page.route_web_socket("**/_stcore/stream", connect_client)
    app.page.reload()
    with app.expect_new_result():
        app.upload_file("Target", create_file("zero.csv", "x\n0\n"))
    uploads = UploadInterceptor(app)
    uploads.start_upload(label, create_file("first.csv", "x\n3\n"))()
    app.wait_until(lambda: held_reruns)
    release_second = uploads.start_upload(label, create_file("second.csv", "x\n5\n"))
    held_reruns[0]()
    expect_distance(app, "3")
    release_second()
    expect_distance(app, "5")
    expect(app.page.get_by_text("second.csv").filter(visible=True)).to_have_count(1)
    app.click_button("Undo", app.get_editor("Source"))
    expect_distance(app, "3")


def test_batch_upload_survives_rerun_and_shares_answer(open_app):
    app = open_app("/barycenter", reduced_motion="reduce")
    app.page.get_by_role("radio", name="1D", exact=True).click()
    expect(app.page.get_by_text("On a line the barycenter")).to_be_visible()
    files = [create_file(f"{day}.csv", f"day\n0{day}/02/1970\n") for day in (1, 3)]
    release = UploadInterceptor(app).start_upload(
        "Upload many files", *files, create_file("words.csv", "a\nb\n")
    )
    app.click_button("Add")
    expect(app.get_editor("Input 4")).to_be_visible()
    release()
    expect(app.page.get_by_role("alert").filter(has_text="words.csv")).to_be_visible()
    expect(app.page.get_by_text("1 value, 1970-01-02, mean 1970-01-02")).to_be_visible()
    expect(app.page.get_by_role("checkbox", name="Same for 1 other file")).to_be_checked()
    app.click_button("Day first")
    expect(app.get_editor("Input 1")).to_contain_text("1.csv")
    expect(app.page.get_by_role("button", name="Day first")).to_have_count(0)


def test_upload_during_presentation_goes_to_original_document(open_app):
    app = open_app("/1d", reduced_motion="reduce")
    with app.expect_new_result():
        app.upload_file("Target", create_file("zero.csv", "x\n0\n"))
    with app.expect_new_result():
        app.upload_file("Source", create_file("scene.csv", "x\n3\n"))
    app.click_button("Deck")
    app.click_button("Add this view")
    release = UploadInterceptor(app).start_upload(
        "Upload a file as the source", create_file("late.csv", "x\n5\n")
    )
    app.click_button("Present")
    expect(app.page.locator(".otviz-scene")).to_be_visible()
    release()
    expect(app.page.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)
    with app.expect_new_result():  # This request follows the one that carries the file.
        app.page.get_by_role("radio", name="1", exact=True).click()
    expect_distance(app, "3")
    app.page.keyboard.press("Escape")
    expect_distance(app, "5")
