import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import grundy
import pytest
from distributed import Client


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def command(*words):
    done = subprocess.run([os.environ["GRUNDY"], "sweep", *words, "--json"], capture_output=True, check=True)
    return json.loads(done.stdout)


def test_the_package_and_the_command_share_one_file(tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    records = grundy.sweep("0.??", to=500, out=ours)
    command("0.??", "--to", "500", "--out", theirs)
    assert ours.read_bytes() == theirs.read_bytes() and records == lines(ours) == grundy.sweep("0.??", to=500)
    assert command("0.??", "--to", "500", "--out", ours)["computed"] == 0
    theirs.write_bytes(theirs.read_bytes()[:3000])
    assert grundy.sweep(["0.??"], to=500, out=theirs) == records


def test_rules_take_their_parameters():
    assert grundy.sweep("let k = 1; n -> n-k", to=99, let={"k": 4})[0]["period"] == 8


def test_a_game_that_runs_out_is_recorded():
    slow, quick = grundy.sweep(["0.007", "subtract:1..3"], to=10**9, time=0.05)
    assert slow["stopped"]["kind"] == "out-of-time" and quick["period"] == 4


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers, each a process of its own on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def start(*words):
        return subprocess.Popen([sys.executable, "-m", "dask", *words, *options], cwd=tmp_path)

    scheduler = start("scheduler", "--port", str(port))
    workers = [start("worker", address, "--no-nanny", "--nthreads", "1") for _ in range(2)]
    try:
        with Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, workers
    finally:
        for process in [*workers, scheduler]:
            process.kill()
            process.wait()


def test_a_worker_dies_in_mid_sweep_and_no_game_is_lost_or_doubled(cluster, tmp_path):
    client, workers = cluster
    out = tmp_path / "cluster.jsonl"
    with ThreadPoolExecutor(1) as pool:
        sweeping = pool.submit(grundy.sweep, "0.???", to=2000, client=client, out=out)
        while not (out.exists() and out.read_bytes().count(b"\n") >= 10) and not sweeping.done():
            time.sleep(0.002)
        # A second name keeps the file as it was appended, before it is put in order.
        os.link(out, tmp_path / "appended")
        workers[0].kill()
        assert out.read_bytes().count(b"\n") < 512
        records = sweeping.result(timeout=300)
    assert records == lines(out) == grundy.sweep("0.???", to=2000)
    assert sorted(line["game"] for line in lines(tmp_path / "appended")) == sorted(
        it["game"] for it in records
    )
    assert len(records) == 512 and len(client.nthreads()) == 1

    further = grundy.sweep("0.1??", to=4000, client=client, out=out)
    assert [record["period"] for record in further] == [it["period"] for it in grundy.sweep("0.1??", to=4000)]
    assert len(lines(out)) == 512
