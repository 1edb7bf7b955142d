"""The keys and signed claims of a NATS server in operator mode, as its `nsc` tool makes them."""

import base64
import binascii
import json
import os
import subprocess
from pathlib import Path

OPERATOR, ACCOUNT, USER, SEED = (letter << 3 for letter in (14, 0, 20, 18))
ED25519_KEY_HEAD = bytes.fromhex("302e020100300506032b657004220420")


def spelt(raw: bytes) -> str:
    checked = raw + binascii.crc_hqx(raw, 0).to_bytes(2, "little")
    return base64.b32encode(checked).decode().rstrip("=")


def url_safe(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


class Key:
    def __init__(self, folder: Path, kind: int) -> None:
        secret = os.urandom(32)
        self.file = folder / f"{secret.hex()[:8]}.der"
        self.file.write_bytes(ED25519_KEY_HEAD + secret)
        public = subprocess.check_output(["openssl", "pkey", "-inform", "DER", "-in", self.file,
                                          "-pubout", "-outform", "DER"])[-32:]
        self.public = spelt(bytes([kind]) + public)
        self.seed = spelt(bytes([SEED | kind >> 5, (kind & 31) << 3]) + secret)

    def vouch_for(self, subject: "Key", **claims: object) -> str:
        parts = [{"typ": "JWT", "alg": "ed25519-nkey"},
                 {"iss": self.public, "sub": subject.public, "nats": {"version": 2, **claims}}]
        text = self.file.with_suffix(".txt")
        text.write_text(".".join(url_safe(json.dumps(part).encode()) for part in parts))
        signature = subprocess.check_output(["openssl", "pkeyutl", "-sign", "-rawin", "-in", text,
                                             "-keyform", "DER", "-inkey", self.file])
        return f"{text.read_text()}.{url_safe(signature)}"


def set_up_accounts(folder: Path) -> tuple[Path, Path]:
    """A server's config file, and the credentials file of a user who may use JetStream on it."""
    operator, system, account, user = (Key(folder, kind)
                                       for kind in (OPERATOR, ACCOUNT, ACCOUNT, USER))
    unlimited = dict.fromkeys(["subs", "data", "payload"], -1)
    limits = unlimited | dict.fromkeys(["conn", "disk_storage", "streams"], -1)
    config, credentials = folder / "operator.conf", folder / "user.creds"
    config.write_text(json.dumps({
        "operator": operator.vouch_for(operator, type="operator"),
        "system_account": system.public,
        "resolver": "MEMORY",
        "resolver_preload": {
            system.public: operator.vouch_for(system, type="account", limits=unlimited),
            account.public: operator.vouch_for(account, type="account", limits=limits)}}, indent=1))
    sections = {"NATS USER JWT": account.vouch_for(user, type="user", **unlimited),
                "USER NKEY SEED": user.seed}
    credentials.write_text("".join(f"-----BEGIN {title}-----\n{text}\n------END {title}------\n\n"
                                   for title, text in sections.items()))
    return config, credentials
