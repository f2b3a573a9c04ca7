"""The graph with a page open and a recording on."""

import asyncio
import shutil
import threading
import time

import aiohttp
import psutil
import pytest
from browser import chromium, watched_graph
from helpers import private_mb

from maze_plate_ros.nodes import messages

pytestmark = pytest.mark.acceptance


def run_laps(client, seconds):
    """Returns how many frames a second were answered."""
    end, answered = time.monotonic() + seconds, 0
    while time.monotonic() < end:
        client.seen.clear()
        client.call("reset")
        limit = min(time.monotonic() + 20, end)
        for words in ("rolling", ("solved", "the ball")):
            while not client.status("controller").startswith(words) and time.monotonic() < limit:
                client.executor.spin_once(0.02)
        stamps = [
            {messages.seconds(m.header.stamp) for m in client.seen[name]} for name in ("ball/state", "plate/command")
        ]
        answered += len(stamps[0] & stamps[1])
    return answered / seconds


def test_the_loop_holds_its_rate(tmp_path):
    with watched_graph(f"record:={tmp_path / 'bag'}") as (client, _, address), chromium() as browser:
        page = browser.new_page()
        page.goto(address)
        run_laps(client, 5)
        rate = run_laps(client, 60)
        print(f"{rate:.1f} Hz, delay {page.inner_text('#delay')} ms")
    shutil.rmtree(tmp_path / "bag")
    assert rate > 59


def test_memory_is_flat_over_half_an_hour(tmp_path):
    """One page keeps asking for pictures, and one has stalled."""

    async def pages(address):
        async with aiohttp.ClientSession() as session, session.ws_connect(address + "live") as live:
            stalled = await session.ws_connect(address + "live")
            await stalled.send_json({"do": "next"})
            await live.send_json({"do": "next"})
            async for message in live:
                if message.type == aiohttp.WSMsgType.BINARY:
                    await live.send_json({"do": "next"})

    with watched_graph(f"record:={tmp_path / 'bag'}") as (client, processes, address):
        threading.Thread(target=asyncio.run, args=(pages(address),), daemon=True).start()
        nodes, sizes = {name: psutil.Process(process.pid) for name, process in processes.by_name.items()}, []
        for _ in range(10):
            rate = run_laps(client, 180)
            sizes.append({name: private_mb(node) for name, node in nodes.items()})
            print(f"{rate:.1f} Hz", sizes[-1], flush=True)
    shutil.rmtree(tmp_path / "bag")
    assert all(sizes[-1][name] < 1.1 * sizes[0][name] for name in nodes)
