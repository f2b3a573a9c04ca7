"""Two hosts, as network namespaces joined by a cable that can delay and lose packets. Needs root and iproute2."""

import fcntl
import os
import random
import select
import struct
import subprocess
import threading
import time
from collections import deque

TUNSETIFF, TAP_WITHOUT_HEADER = 0x400454CA, 0x1002


def on(host, *command):
    """Each host has shared memory of its own, too."""
    script = 'mount --bind "$0" /dev/shm && exec "$@"'
    return ["ip", "netns", "exec", host.name, "sh", "-c", script, str(host), *command]


def ip(line):
    subprocess.run(["ip", *line.split()], check=True)


class Cable:
    """It carries each packet itself, since not every kernel has netem. Delay and loss apply each way."""

    def __init__(self, folder):
        self.hosts = [folder / f"maze{os.getpid()}{side}" for side in "ab"]
        self.delay_s = self.loss = 0.0
        self.carried = self.lost = 0
        self._ends, self._closing = [], False
        for number, host in enumerate(self.hosts, 1):
            host.mkdir()
            self._ends.append(os.open("/dev/net/tun", os.O_RDWR))
            fcntl.ioctl(self._ends[-1], TUNSETIFF, struct.pack("16sH22x", host.name.encode(), TAP_WITHOUT_HEADER))
            ip(f"netns add {host.name}")
            ip(f"link set {host.name} netns {host.name} name cable")
            settings = [f"addr add 10.77.0.{number}/24 dev cable", "link set lo up", "link set cable up"]
            for setting in (*settings, "route add default dev cable"):
                ip(f"-n {host.name} {setting}")
        self._thread = threading.Thread(target=self._carry)
        self._thread.start()

    def close(self):
        self._closing = True
        self._thread.join()
        for host, end in zip(self.hosts, self._ends, strict=True):
            os.close(end)
            ip(f"netns delete {host.name}")

    def _carry(self):
        under_way, chance = deque(), random.Random(0)
        while not self._closing:
            wait_s = max(under_way[0][0] - time.monotonic(), 0) if under_way else 0.1
            for end in select.select(self._ends, [], [], wait_s)[0]:
                packet, lost = os.read(end, 2**16), chance.random() < self.loss
                self.carried, self.lost = self.carried + 1, self.lost + lost
                if not lost:
                    under_way.append((time.monotonic() + self.delay_s, sum(self._ends) - end, packet))
            while under_way and under_way[0][0] <= time.monotonic():
                os.write(*under_way.popleft()[1:])
