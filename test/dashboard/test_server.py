"""The server's guard and limits, on loopback, in front of a plate that only takes notes."""

import asyncio

import aiohttp
import pytest
from aiohttp.test_utils import TestClient, TestServer
from hypothesis import given
from hypothesis import strategies as st

from maze_plate_ros.dashboard.boards import uploaded_board
from maze_plate_ros.dashboard.server import MAX_PAGES, Dashboard
from maze_plate_ros.errors import InputError


class Notes:
    picture, viewers = b"jpeg", 0

    def __init__(self):
        self.steered = []

    def state(self):
        return {}

    def steer(self, right, up):
        self.steered.append((right, up))


def served(scenario, token=None):
    async def run():
        plate, jar = Notes(), aiohttp.CookieJar(unsafe=True)
        async with TestClient(TestServer(Dashboard(plate, token).app, host="127.0.0.1"), cookie_jar=jar) as client:
            return await scenario(client, plate)

    return asyncio.run(run())


@pytest.mark.parametrize(
    ("headers", "token", "status"),
    [
        ({}, None, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, None, 200),
        ({"Host": "[::1]:8090"}, None, 200),
        ({"Host": "localhost.other.example"}, None, 403),
        ({"Host": "other.example@localhost"}, None, 403),
        ({"Host": "localhost:port"}, None, 403),
        ({"Host": "192.0.2.7:8090"}, None, 403),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9001"}, None, 403),
        ({"Origin": "null"}, None, 403),
        ({"Host": "192.0.2.7:8090"}, "secret", 200),
        ({"Host": "other.example"}, "secret", 403),
        ({"Origin": "http://other.example"}, "secret", 403),
    ],
)
def test_only_its_own_names_and_pages_are_served(headers, token, status):
    async def scenario(client, _):
        return (await client.get("/", params={"token": token or ""}, headers=headers)).status

    assert served(scenario, token) == status


def test_on_a_network_every_request_needs_the_token():
    async def scenario(client, _):
        for method, path in (("GET", "/"), ("GET", "/live"), ("POST", "/board"), ("GET", "/?token=s%C3%A9cret")):
            assert (await client.request(method, path)).status == 403
        assert "frame-ancestors 'none'" in (await client.get("/?token=secret")).headers["Content-Security-Policy"]
        assert (await client.get("/app.js")).status == 200

    served(scenario, "secret")


def test_a_page_gets_nothing_unasked_and_bad_orders_are_explained():
    async def scenario(client, plate):
        socket = await client.ws_connect("/live")
        for order in (
            "{",
            '{"do": "explode"}',
            '{"do": "steer", "right": 2, "up": 0}',
            '{"do": "goal", "x": NaN, "y": 0}',
        ):
            await socket.send_str(order)
            assert (await socket.receive_json())["ok"] is False
        await socket.send_json({"do": "steer", "right": 1, "up": 0})
        await socket.send_json({"do": "next"})
        assert (await socket.receive_json(), await socket.receive_bytes()) == ({"state": {}}, b"jpeg")
        await socket.send_str("x" * 2000)
        assert (await socket.receive()).type == aiohttp.WSMsgType.CLOSE
        while plate.viewers:
            await asyncio.sleep(0.01)
        assert plate.steered == [(1, 0), (0, 0)]

        pages = [await client.ws_connect("/live") for _ in range(MAX_PAGES)]
        assert (len(pages), (await client.get("/live")).status) == (plate.viewers, 503)

    served(scenario)


@given(st.text(max_size=300))
def test_an_uploads_name_is_only_ever_a_label(name):
    try:
        board = uploaded_board(name, b"S..\r\n##.\r\nG..\r\n")
    except InputError:
        assert name.lower().rstrip("/\\.").endswith((".yaml", ".yml", ".scen"))
    else:
        assert board.grid.columns == 3
        assert 0 < len(board.name) <= 200
