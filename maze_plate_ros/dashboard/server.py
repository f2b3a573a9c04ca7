"""The web server. A page pulls each picture when it is ready for it, so a stalled one is sent nothing."""

import asyncio
import functools
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

from aiohttp import WSMsgType, web
from pydantic import ValidationError

from maze_plate_ros.board.board import Board
from maze_plate_ros.dashboard.boards import MAX_UPLOAD_BYTES, new_board, uploaded_board
from maze_plate_ros.dashboard.guard import guard
from maze_plate_ros.dashboard.orders import ORDERS, Call, Click, Generate, Next, Order, Pursuers, Steer, Switch
from maze_plate_ros.errors import InputError
from maze_plate_ros.paths import DATA

FILES = {"/": "index.html", "/app.js": "app.js", "/style.css": "style.css", "/icon.svg": "icon.svg"}
MAX_PAGES, MAX_ORDER_BYTES, MAX_PENDING = 16, 1024, 8
ORDER_GAP_S = 0.004
"""A page's orders are taken no faster than this."""
POLL_S, IDLE_POLLS = 0.01, 20
HEARTBEAT_S = 10.0


class Plate(Protocol):
    """The graph, as the server needs it. A refusal is an `InputError`; the strings are for the user."""

    picture: bytes
    viewers: int

    def state(self) -> dict[str, Any]: ...
    def steer(self, right: float, up: float) -> None: ...
    async def click(self, what: str, x: float, y: float) -> str: ...
    async def call(self, name: str) -> str: ...
    async def switch_strategy(self, name: str) -> str: ...
    async def set_pursuers(self, count: int) -> str: ...

    async def use_board(self, board: Board) -> str: ...


class Dashboard:
    def __init__(self, plate: Plate, token: str | None) -> None:
        self._plate, self._changing_board = plate, False
        self._sockets: set[web.WebSocketResponse] = set()
        self.app = web.Application(middlewares=[guard(token)], client_max_size=MAX_UPLOAD_BYTES)
        self.app.add_routes([web.get(path, self._file) for path in FILES])
        self.app.add_routes([web.get("/live", self._live), web.post("/board", self._upload)])
        self.app.on_shutdown.append(self._close_sockets)

    async def _file(self, request: web.Request) -> web.StreamResponse:
        return web.FileResponse(DATA / "dashboard" / FILES[request.path])

    async def _upload(self, request: web.Request) -> web.Response:
        try:
            content = await request.read()
            notice = await self._change_board(lambda: uploaded_board(request.query.get("name", "board"), content))
        except web.HTTPRequestEntityTooLarge:
            words = f"the file is too large; the limit is {MAX_UPLOAD_BYTES >> 20} MiB."
            return web.json_response({"notice": words, "ok": False}, status=413)
        except InputError as error:
            return web.json_response({"notice": str(error), "ok": False}, status=400)
        return web.json_response({"notice": notice, "ok": True})

    async def _change_board(self, make: Callable[[], Board]) -> str:
        if self._changing_board:
            raise InputError("another board is being put on.")
        self._changing_board = True
        try:
            return await self._plate.use_board(await asyncio.to_thread(make))
        finally:
            self._changing_board = False

    async def _live(self, request: web.Request) -> web.StreamResponse:
        if len(self._sockets) >= MAX_PAGES:
            raise web.HTTPServiceUnavailable(text=f"At most {MAX_PAGES} pages may be open.")
        socket = web.WebSocketResponse(heartbeat=HEARTBEAT_S, max_msg_size=MAX_ORDER_BYTES, compress=False, timeout=0.2)
        await socket.prepare(request)
        self._sockets.add(socket)
        self._plate.viewers = len(self._sockets)
        wanted, steering = asyncio.Event(), False
        tasks = {asyncio.create_task(self._feed(socket, wanted))}
        try:
            async for message in socket:
                order = await self._order_in(socket, message.data) if message.type == WSMsgType.TEXT else None
                if isinstance(order, Next):
                    wanted.set()
                elif isinstance(order, Steer):
                    steering = bool(order.right or order.up)
                    self._plate.steer(order.right, order.up)
                elif order and (len(tasks) <= MAX_PENDING or order.do == "stop"):
                    tasks.add(task := asyncio.create_task(self._obey(socket, order)))
                    task.add_done_callback(tasks.discard)
                await asyncio.sleep(ORDER_GAP_S)
        finally:
            if steering:
                self._plate.steer(0.0, 0.0)
            for task in tasks:
                task.cancel()
            self._sockets.discard(socket)
            self._plate.viewers = len(self._sockets)
        return socket

    async def _order_in(self, socket: web.WebSocketResponse, text: str) -> Order | None:
        try:
            return ORDERS.validate_json(text)
        except ValidationError as error:
            await _tell(socket, f"the dashboard did not understand that: {error.errors()[0]['msg']}.", ok=False)
            return None

    async def _obey(self, socket: web.WebSocketResponse, order: Call | Click | Switch | Generate | Pursuers) -> None:
        try:
            if isinstance(order, Click):
                await _tell(socket, await self._plate.click(order.do, order.x, order.y))
            elif isinstance(order, Call):
                await _tell(socket, await self._plate.call(order.do))
            elif isinstance(order, Switch):
                await _tell(socket, f"loading {order.name}…", lasting=True)
                await _tell(socket, await self._plate.switch_strategy(order.name))
            elif isinstance(order, Pursuers):
                await _tell(socket, await self._plate.set_pursuers(order.count))
            else:
                await _tell(socket, "making the board…", lasting=True)
                make = functools.partial(new_board, order.kind, order.columns, order.rows, order.wall_share)
                await _tell(socket, await self._change_board(make))
        except InputError as error:
            await _tell(socket, str(error), ok=False)

    async def _feed(self, socket: web.WebSocketResponse, wanted: asyncio.Event) -> None:
        """For each request, the state and then the picture, which is empty if there is no new one."""
        sent = b""
        with suppress(ConnectionError):
            while await wanted.wait():
                wanted.clear()
                for _ in range(IDLE_POLLS):
                    if self._plate.picture is not sent:
                        break
                    await asyncio.sleep(POLL_S)
                picture = self._plate.picture
                await socket.send_str(json.dumps({"state": self._plate.state()}))
                await socket.send_bytes(b"" if picture is sent else picture)
                sent = picture

    async def _close_sockets(self, _: web.Application) -> None:
        await asyncio.gather(*(socket.close(drain=False) for socket in list(self._sockets)))


async def _tell(socket: web.WebSocketResponse, notice: str, ok: bool = True, lasting: bool = False) -> None:
    """A lasting notice stays until the next."""
    with suppress(ConnectionError):
        await socket.send_json({"notice": notice, "ok": ok, "lasting": lasting})
