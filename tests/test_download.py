import hashlib
import time
from http.server import BaseHTTPRequestHandler

import pytest

from priornet import InputError
from priornet.sources.catalogue import CATALOGUE, Entry
from priornet.sources.download import download
from support import serving, snakemake

CONTENT = b"regulator\ttarget\n" * 5000
ENTRY = Entry(
    "demo", "pairs.tsv", hashlib.sha256(CONTENT).hexdigest(), "", "https://example.org/pairs.tsv", ""
)


def answering(*replies):
    """A server that gives these replies in turn, and the last from then on."""
    left = list(replies)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = left.pop(0) if len(left) > 1 else left[0]
            body = b"<html>Busy</html>" if reply == "other" else CONTENT
            self.send_response(503 if reply == "error" else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:1000] if reply == "cut" else body)

    return serving(Handler)


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)


def test_a_download_is_retried_until_it_is_whole(tmp_path):
    with answering("error", "cut", "other", "whole") as address:
        record = download(ENTRY, tmp_path / "pairs.tsv", address)
    assert (tmp_path / "pairs.tsv").read_bytes() == CONTENT
    assert record["sha256"] == ENTRY.sha256


@pytest.mark.parametrize(
    ("reply", "cause"), [("error", "503"), ("cut", "IncompleteRead"), ("other", "checksum")]
)
def test_a_failed_download_names_the_resource_and_leaves_no_file(tmp_path, reply, cause):
    with answering(reply) as address, pytest.raises(InputError, match=f"demo/pairs.tsv.*{cause}") as error:
        download(ENTRY, tmp_path / "pairs.tsv", address.replace("//", "//me:secret@"))
    assert not list(tmp_path.iterdir())
    assert "secret" not in str(error.value)


def test_a_folder_serves_as_the_mirror(tmp_path):
    (tmp_path / "mirror/demo").mkdir(parents=True)
    with pytest.raises(InputError, match=r"demo/pairs\.tsv"):
        download(ENTRY, tmp_path / "out/pairs.tsv", str(tmp_path / "mirror"))
    (tmp_path / "mirror/demo/pairs.tsv").write_bytes(CONTENT)
    download(ENTRY, tmp_path / "out/pairs.tsv", str(tmp_path / "mirror"))
    assert (tmp_path / "out/pairs.tsv").read_bytes() == CONTENT


def test_the_download_rule_fails_cleanly(tmp_path):
    with answering("other") as address:
        config = {"mirror": address, "datasets": {"real": {"expression": "resource:rapamycin100/expression"}}}
        output = snakemake(tmp_path, config=config, fails=True)
    assert "rapamycin100/vignette.rda" in output and "wrong checksum" in output and "Traceback" not in output
    assert not [path for path in (tmp_path / "resources").rglob("*") if path.is_file()]


def test_every_catalogue_entry_has_an_address_and_a_credit():
    assert all(entry.url.startswith("https://") and entry.credit for entry in CATALOGUE.values())
