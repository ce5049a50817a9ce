"""A broker with a listener for each way of logging in, and the certificates for it."""

import subprocess
from contextlib import contextmanager

from kafka.admin import (
    ACL,
    ACLOperation,
    ACLPermissionType,
    ACLResourcePatternType,
    ResourcePattern,
    ResourceType,
    ScramMechanism,
    UserScramCredentialUpsertion,
)

from stream.kafka.clients import open_admin
from stream.kafka.config import KafkaConfig
from tests.broker import LocalBroker, free_port

USER, PASSWORD = "desk", "correct-horse=battery,7"
PREFIX = "secured"
WRITE_ONLY = "forum"  # under this prefix, the user may only write comments
# What docs/guide/running.md says that a user needs.
_RIGHTS = {
    "TOPIC": ["CREATE", "DESCRIBE", "DESCRIBE_CONFIGS", "READ", "WRITE", "DELETE"],
    "GROUP": ["READ"],
    "TRANSACTIONAL_ID": ["WRITE"],
}
_PROTOCOLS = {"TLS": "SSL", "MUTUAL": "SSL", "LOGIN": "SASL_SSL", "BARE": "SASL_PLAINTEXT"}
_MODULES = {
    "plain": f'plain.PlainLoginModule required user_{USER}="{PASSWORD}"',
    "scram-sha-256": "scram.ScramLoginModule required",
    "scram-sha-512": "scram.ScramLoginModule required",
}


def _certify(folder, name, *options):
    """Writes NAME.crt, NAME.key, and NAME.pem with both."""
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
    command = ["openssl", "req", "-x509", "-days", "2", "-subj", f"/CN={name}", "-out", f"{name}.crt", *key, *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    (folder / f"{name}.pem").write_text((folder / f"{name}.key").read_text() + (folder / f"{name}.crt").read_text())


def _make_certificates(folder):
    for authority in ("ca", "stranger"):
        _certify(folder, authority, "-addext", "keyUsage=keyCertSign")
    # The same authority as older recipes make it, with no key usage.
    lax = ["openssl", "req", "-x509", "-days", "2", "-subj", "/CN=ca", "-key", "ca.key", "-out", "lax.crt"]
    subprocess.run(lax, cwd=folder, check=True, capture_output=True)
    signed = ["-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    _certify(folder, "broker", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
    _certify(folder, "client", *signed)


def _properties(folder, addresses):
    listeners = ",".join(f"{name}://{address}" for name, address in addresses.items())
    protocols = _PROTOCOLS | {"PLAINTEXT": "PLAINTEXT", "CONTROLLER": "PLAINTEXT"}
    properties = {
        "listeners": f"{listeners},CONTROLLER://127.0.0.1:@CONTROLLER@",
        "advertised.listeners": listeners,
        "listener.security.protocol.map": ",".join(map(":".join, protocols.items())),
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS;User:CN=client",
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": folder / "broker.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": folder / "ca.crt",
        "listener.name.mutual.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": ",".join(_MODULES).upper(),
        "listener.name.bare.sasl.enabled.mechanisms": "SCRAM-SHA-256",
    }
    for listener in ("login", "bare"):
        for mechanism, module in _MODULES.items():
            name = f"listener.name.{listener}.{mechanism}.sasl.jaas.config"
            properties[name] = f"org.apache.kafka.common.security.{module};"
    return "".join(f"{name}={value}\n" for name, value in properties.items())


def _access_rules():
    for resource, operations in _RIGHTS.items():
        pattern = ResourcePattern(ResourceType[resource], PREFIX, ACLResourcePatternType.PREFIXED)
        for operation in operations:
            yield ACL(f"User:{USER}", "*", ACLOperation[operation], ACLPermissionType.ALLOW, pattern)
    comments = ResourcePattern(ResourceType.TOPIC, f"{WRITE_ONLY}.comments", ACLResourcePatternType.LITERAL)
    yield ACL(f"User:{USER}", "*", ACLOperation.WRITE, ACLPermissionType.ALLOW, comments)


@contextmanager
def secured_broker(folder):
    """Gives each listener's address by its name."""
    broker = LocalBroker(folder)
    addresses = {"PLAINTEXT": broker.address} | {name: f"127.0.0.1:{free_port()}" for name in _PROTOCOLS}
    _make_certificates(folder)
    (folder / "password").write_text(PASSWORD + "\n")
    (folder / "extra.properties").write_text(_properties(folder, addresses))
    with broker:
        with open_admin(KafkaConfig(broker=broker.address)) as admin:
            for mechanism in (ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512):
                admin.alter_user_scram_credentials([UserScramCredentialUpsertion(USER, mechanism, PASSWORD)])
            assert not admin.create_acls(list(_access_rules()))["failed"]
        yield addresses
