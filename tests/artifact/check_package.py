"""What `make build` makes, and what `sam build` does. Run by `make test-artifact`."""

import io
import json
import marshal
import re
import struct
import zipfile
from contextlib import ExitStack
from importlib.metadata import distributions
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from pathlib import Path
from typing import NamedTuple

import boto3
import pytest
from cfnlint.decode import cfn_yaml
from moto.server import ThreadedMotoServer

from tests.artifact.runtime import PACKAGE, running
from tests.artifact.sam import sam
from tests.support import events, feed_events
from tests.support.api import MASTER_SECRET, Seat
from tests.support.audit import audited
from tests.support.stack import ROOT

ARM64 = ROOT / ".build" / "arm64" / "functions"
SOURCE = ROOT / "functions" / "rollbook"
UNCHECKED_HASH = 0b01
ELF_AARCH64 = 183
ERASE = "rollbook.erasing.handler.erase"
FEED_HANDLERS = feed_events.CONNECT, feed_events.ANNOUNCE


class Played(NamedTuple):
    functions: dict
    answers: dict
    export: list
    first_log: str
    """Before the feed was tried."""
    whole_log: str
    tickets: tuple


@pytest.fixture(scope="module")
def aws_url():
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    yield "http://{}:{}".format(*server.get_host_and_port())
    server.stop()


@pytest.fixture(scope="module")
def uploaded(aws_url, tmp_path_factory):
    """The package as Lambda would unpack it: from the zip that SAM sends."""
    folder, s3 = tmp_path_factory.mktemp("upload"), boto3.client("s3", endpoint_url=aws_url)
    s3.create_bucket(Bucket="sent", CreateBucketConfiguration={"LocationConstraint": "eu-west-1"})
    options = ["--s3-bucket=sent", f"--output-template-file={folder / 'sent.yaml'}"]
    sam("package", "--template-file=template.yaml", *options, cwd=PACKAGE.parent, aws_url=aws_url)
    (key,) = set(re.findall(r"CodeUri: s3://sent/(\S+)", (folder / "sent.yaml").read_text()))
    sent = s3.get_object(Bucket="sent", Key=key)["Body"].read()
    assert len(sent) < 50e6
    zipfile.ZipFile(io.BytesIO(sent)).extractall(folder / "task")
    return folder / "task"


@pytest.fixture(scope="module")
def sockets():
    with feed_events.websocket_api() as api:
        yield api


@pytest.fixture(scope="module")
def played(uploaded, aws_url, sockets, tmp_path_factory):
    """Every event has been sent to the function that the template names, and rightly answered."""
    clients = (boto3.client(name, endpoint_url=aws_url) for name in ("dynamodb", "secretsmanager"))
    topic = boto3.client("sns", endpoint_url=aws_url).create_topic(Name="feed")
    variables = events.set_up(*clients) | {
        "ROLLBOOK_FEED_TOPIC": topic["TopicArn"],
        "ROLLBOOK_FEED_URL": sockets.url,
        "POWERTOOLS_SERVICE_NAME": "my-stack",
        "PYTHONVERBOSE": "1",  # Says where the code of each import came from.
    }
    log_file = tmp_path_factory.mktemp("log") / "functions.log"
    with ExitStack() as stack:
        log = stack.enter_context(log_file.open("a"))
        functions = {
            handler: stack.enter_context(running(uploaded, handler, aws_url, variables, log))
            for handler in {*events.handlers_by_route().values(), *FEED_HANDLERS, ERASE}
        }

        def deliver(handler, event):
            return functions[handler](event)

        assert [each["Status"] for each in events.deploy(deliver)] == ["SUCCESS"]
        reader = functions["rollbook.api.lambda_handlers.read"]
        admin = Seat(reader, events.ADMIN_TOKEN, events.CAMPAIGN)
        answers, export = events.replay_with_log(deliver, admin)
        before_the_feed = log_file.read_text()
        tickets, _ = feed_events.play(deliver, sockets)
        assert deliver(ERASE, {}) == {}
        yield Played(functions, answers, export, before_the_feed, log_file.read_text(), tickets)


def test_every_event_is_answered_and_the_log_verifies(played):
    assert tuple(played.answers) == events.FIXTURES
    report = audited(played.export)
    assert report.failure is None
    assert report.entries == sum(len(fixture.appends) for fixture in played.answers)


def test_each_function_stays_under_128_megabytes(played):
    assert max(function.peak_megabytes() for function in played.functions.values()) < 128


def test_nothing_in_the_package_is_compiled_at_run_time(played, uploaded):
    loaded = re.findall(
        rf"^# code object from '?({re.escape(str(uploaded))}[^'\n]+)", played.whole_log, re.M
    )
    assert any("/rollbook/" in file for file in loaded)
    assert [file for file in loaded if not file.endswith(".pyc")] == []


def test_the_log_has_each_request_and_the_metrics_but_no_secret(played):
    answers, log = played.answers, played.first_log
    lines = [json.loads(line) for line in re.findall(r'^\{".*\}$', log, re.M)]
    logged = {line["request_id"] for line in lines if line.get("message") == "answered"}
    assert logged >= {answer.headers["X-Request-Id"] for answer in answers.values()}
    writes = [line for line in lines if "_aws" in line and "Writes" in line]
    assert len(writes) == sum(bool(fixture.appends) for fixture in answers)
    assert {line["service"] for line in writes} == {"my-stack"}
    assert not re.search(f"rbk\\.|{events.ADMIN_TOKEN}|{MASTER_SECRET}", played.whole_log)


def test_the_feed_reaches_the_topic_too_and_logs_no_ticket(played):
    batches = re.findall(r'^\{.*"message":"announced".*\}$', played.whole_log, re.M)
    assert [json.loads(line)["failures"] for line in batches] == [0, 0]
    assert not any(ticket[-30:-1] in played.whole_log for ticket in played.tickets)


@pytest.mark.parametrize("package", [ARM64, PACKAGE], ids=["arm64", "native"])
class TestContents:
    def test_has_the_pinned_libraries_and_no_others(self, package):
        pins = re.findall(r"^(\S+)==(\S+)", (SOURCE.parent / "requirements.txt").read_text(), re.M)
        installed = {
            (re.sub(r"[_.]", "-", each.name.lower()), each.version)
            for each in distributions(path=[str(package)])
        }
        assert installed == set(pins)
        assert not dict(installed).keys() & {"click", "httpx", "moto", "pytest", "rich", "uvicorn"}

    def test_has_the_service_and_the_console_but_not_the_command_line(self, package):
        left_out = files_in(SOURCE) - files_in(package / "rollbook")
        assert {file.parts[0] for file in left_out} == {
            "cli",
            "client",
            "operations",
            "server",
            "verify",
        }
        assert not any((package / "rollbook" / file.parts[0]).exists() for file in left_out)

    def test_has_bytecode_that_does_not_depend_on_dates(self, package):
        for source in package.rglob("*.py"):
            bytecode = Path(cache_from_source(source)).read_bytes()
            header = MAGIC_NUMBER, UNCHECKED_HASH, source_hash(source.read_bytes())
            assert struct.unpack_from("<4sI8s", bytecode) == header, source
        assert marshal.loads(bytecode[16:]).co_filename.startswith("/var/task/")

    def test_lies_beside_the_templates(self, package):
        for name in ("template.yaml", "infra/monitoring.yaml"):
            assert (package.parent / name).read_bytes() == (ROOT / name).read_bytes()


def files_in(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.suffix != ".pyc")
    return {file.relative_to(folder) for file in files}


def machines_of(package):
    return {struct.unpack_from("<H", each.read_bytes(), 18)[0] for each in package.rglob("*.so")}


def test_the_package_that_is_deployed_is_for_arm64():
    assert machines_of(ARM64) == {ELF_AARCH64}


def test_plain_sam_build_succeeds(tmp_path):
    sam("build", f"--build-dir={tmp_path}", cwd=ROOT)
    built = cfn_yaml.load(str(tmp_path / "template.yaml"))["Resources"]["WriteFunction"]
    package = tmp_path / built["Properties"]["CodeUri"]
    assert machines_of(package) == {ELF_AARCH64}
    assert files_in(package / "rollbook") == files_in(SOURCE)
