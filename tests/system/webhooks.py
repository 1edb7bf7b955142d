"""A webhook's receiver on loopback, and a check of what it got by a public library."""

import base64
import http.server
import json
import subprocess
import threading

import harness

SECRET = "whsec_" + base64.b64encode(b"a secret of thirty-two bytes ...").decode()


class Receiver(http.server.ThreadingHTTPServer):
    """`answer` is given each message, and returns a status, or None to leave the call hanging."""

    request_queue_size = 128

    def __init__(self, answer=lambda message: 204, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.answer = answer
        self.tries, self.taken = [], []
        self.closing = threading.Event()
        self.url = f"{'https://localhost' if tls else 'http://127.0.0.1'}:{self.server_port}/hook"
        self.flags = ("--webhook", self.url, "--webhook-secret", SECRET)
        threading.Thread(target=self.serve_forever, args=(0.02,)).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Tests kill servers in the middle of calls."""

    def messages(self, kind="match.ended"):
        sent = [json.loads(delivery["body"]) for delivery in self.taken]
        return [message for message in sent if message["type"] == kind]

    def wait_for(self, matches):
        harness.wait_until(lambda: set(matches) <= {each["match"] for each in self.messages()},
                           "the results to arrive")


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        delivery = {"headers": dict(self.headers), "body": body}
        status = self.server.answer(json.loads(body))
        self.server.tries.append(delivery)
        if status is None:
            self.server.closing.wait()
            return
        if status < 300:
            self.server.taken.append(delivery)
        self.send_response(status)
        self.end_headers()

    def log_message(self, *_):
        pass


def accepted_by_public_library(deliveries, secret=SECRET):
    """For each delivery, whether npm's standardwebhooks takes it."""
    script = """
        const { Webhook } = require("standardwebhooks");
        const { secret, deliveries } = JSON.parse(require("fs").readFileSync(0, "utf8"));
        console.log(JSON.stringify(deliveries.map(({ headers, body }) => {
          try { return Boolean(new Webhook(secret).verify(body, headers)); } catch { return false; }
        })));"""
    return json.loads(subprocess.check_output(
        ["node", "--input-type=commonjs", "-e", script], cwd=harness.ROOT, text=True,
        input=json.dumps({"secret": secret, "deliveries": deliveries})))
