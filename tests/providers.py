"""An HTTP server on loopback that serves the providers' formats, and their faults on request."""

import hashlib
import io
import json
import socket
import threading
import time
import zipfile
from collections import Counter, defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import numpy as np

PAGE = 2  # entries in a page of a listing


def klines(closes, unit="ms"):
    """Binance's rows for a Series of closing prices."""
    times = closes.index.as_unit(unit).asi8.tolist()
    rows = zip(times, closes.tolist(), strict=True)
    return "".join(f"{t},{c},{2 * c},{c / 2},{c},5.5,{t + 1},9,42,1,1,0\n" for t, c in rows)


def addresses(url):
    """A study's `download` section with every provider at `url`."""
    places = {"binance": "", "listing": "/list", "coinmetrics": "/v4", "github": "/raw"}
    return {f"{name}_url": url + place for name, place in places.items()} | {
        "workers": 4,
        "attempts": 3,
    }


def nowhere():
    """The same for a port that was just closed."""
    with socket.create_server(("127.0.0.1", 0)) as opened:
        return addresses(f"http://127.0.0.1:{opened.getsockname()[1]}")


class Providers(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.settings = addresses(f"http://127.0.0.1:{self.server_port}")
        self.files, self.pairs, self.capitalisations = {}, [], {}
        self.faults = defaultdict(list)  # by path: what its next requests get
        self.hits, self.times = Counter(), defaultdict(list)
        self.limit = None  # so many requests of a path in so many seconds, and then 429
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def add_prices(self, prices, interval="1h", kind="monthly", unit="ms"):
        """Serve a wide table as archives, and return their paths."""
        periods = np.array(prices.index.strftime("%Y-%m" if kind == "monthly" else "%Y-%m-%d"))
        paths = []
        for period, part in prices.groupby(periods):
            for coin, closes in part.dropna(axis=1, how="all").items():
                name, content = f"{coin}USDT-{interval}-{period}", io.BytesIO()
                with zipfile.ZipFile(content, "w") as archive:
                    archive.writestr(f"{name}.csv", klines(closes.dropna(), unit))
                paths.append(path := f"/data/spot/{kind}/klines/{coin}USDT/{interval}/{name}.zip")
                digest = hashlib.sha256(content.getvalue()).hexdigest()
                self.files[path] = content.getvalue()
                self.files[f"{path}.CHECKSUM"] = f"{digest}  {name}.zip".encode()
        return paths

    def listing(self, query):
        later = [
            p
            for pair in sorted(self.pairs)
            if (p := f"{query['prefix']}{pair}/") > query.get("marker", "")
        ]
        entries = "".join(
            f"<CommonPrefixes><Prefix>{p}</Prefix></CommonPrefixes>" for p in later[:PAGE]
        )
        return (
            '<ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">'
            f"<Prefix>{query['prefix']}</Prefix>"
            f"<IsTruncated>{str(len(later) > PAGE).lower()}</IsTruncated>"
            f"{entries}</ListBucketResult>"
        ).encode()

    def metrics(self, query):
        day, at = query["start_time"], int(query.get("next_page_token", 0))
        rows = [
            {"asset": asset, "time": f"{day}T00:00:00.000000000Z", query["metrics"]: value}
            for asset, value in self.capitalisations.get(day, {}).items()
        ]
        more = {"next_page_token": str(at + PAGE)} if at + PAGE < len(rows) else {}
        return json.dumps({"data": rows[at : at + PAGE]} | more).encode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        server.hits[url.path] += 1
        server.times[url.path].append(time.monotonic())
        made = {"/list": server.listing, "/v4/timeseries/asset-metrics": server.metrics}.get(
            url.path
        )
        body = made(dict(parse_qsl(url.query))) if made else server.files.get(url.path)
        fault = server.faults[url.path].pop(0) if server.faults[url.path] else None
        if server.limit:
            most, seconds = server.limit
            times = server.times[url.path]
            fault = 429 if len(times) > most and times[-1] - times[-1 - most] < seconds else fault
        self.close_connection = fault in ("cut", "drop")
        if fault == "drop":
            return
        status = fault if isinstance(fault, int) else 404 if body is None else 200
        body = body if status == 200 else b"<Error><Code>NoSuchKey</Code></Error>"
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", "1")
        if fault == "corrupt":
            body = body[: len(body) // 2]
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, *_):
        pass
