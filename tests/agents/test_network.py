"""The allow-list, between servers that the tests start. Names under .test lead nowhere but through their own proxy."""

import base64

import pytest

from tests.agents.rig import AGENTS, KEY, office_proxy, provider_certificate, results, work
from tests.model_server import ModelServer, Shell

FETCH = """python -c '
import sys, urllib.request
for url in sys.argv[1:]:
    try: print(urllib.request.urlopen(url).read().decode().strip())
    except OSError as error: print(error)
' """


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    context, trusted = provider_certificate(
        "allowed.test", "other.test", "127.0.0.1", folder=tmp_path_factory.mktemp("tls")
    )
    return context, {"SSL_CERT_FILE": trusted, "DCE_API_KEY": KEY}


@pytest.mark.parametrize("name", AGENTS)
def test_over_https_the_allowed_server_answers_and_the_other_is_refused(name, tls):
    context, environ = tls
    with (
        ModelServer([], context) as allowed,
        ModelServer([], context) as other,
        office_proxy({allowed.port, other.port}) as (port, heads),
    ):
        good, bad = f"allowed.test:{allowed.port}", f"other.test:{other.port}"
        allowed.script = [Shell(f"{FETCH} https://{good}/ https://{bad}/")]
        outcome = work(
            name,
            f"https://{good}/v1",
            environ={**environ, "HTTPS_PROXY": f"http://ann:p%40ss@127.0.0.1:{port}"},
            allow_hosts=(good,) if name == "api" else (),
        )
    assert (outcome.termination, outcome.fault) == ("finished", None)
    assert f"hello from port {allowed.port}" in results(outcome)[0]
    assert "403 Forbidden" in results(outcome)[0]
    assert outcome.refused_hosts == [bad]
    assert {head.split()[1] for head in heads} == {good}
    assert all(base64.b64encode(b"ann:p@ss").decode() in head for head in heads)
    assert {request.key for request in allowed.requests} == {KEY}


@pytest.mark.parametrize("name", ["codex", "api"])
def test_a_model_with_an_unknown_certificate_gets_no_key_and_gives_no_score(name, tls):
    with ModelServer([], tls[0]) as model:
        outcome = work(name, model.url)
    assert (outcome.fault.retry, outcome.fault.stop_run) == (False, True)
    assert "SSL_CERT_FILE" in outcome.fault.reason
    assert model.requests == []


@pytest.mark.parametrize("variable", ["REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE"])
def test_a_companys_authority_is_trusted_on_the_host_and_in_the_sandbox_beside_the_systems(variable, tls):
    with ModelServer([], tls[0]) as model:
        model.script = [Shell(f"{FETCH} {model.url}; grep -c BEGIN $SSL_CERT_FILE")]
        environ = {variable: tls[1]["SSL_CERT_FILE"]}
        outcome = work("api", model.url, environ=environ, allow_hosts=(f"127.0.0.1:{model.port}",))
    greeting, authorities = results(outcome)[0].splitlines()[:2]
    assert (greeting, int(authorities) > 1) == (f"hello from port {model.port}", True)


def test_a_relayed_program_reaches_its_model_when_loopback_goes_through_the_proxy():
    with ModelServer([Shell("true")]) as model:
        outcome = work("codex", model.url, allow_hosts=(f"127.0.0.1:{model.port}",))
    assert (outcome.termination, outcome.fault, outcome.refused_hosts) == ("finished", None, [])


def test_allowed_ports_of_the_hosts_loopback_answer_and_others_do_not(tls):
    context, environ = tls
    with ModelServer([]) as plain, ModelServer([], context) as secure, ModelServer([]) as other:
        outcome = work(
            "command",
            environ=environ,
            agent_cmd=f"{FETCH} {plain.url} {secure.url} {other.url}; no_proxy='*' {FETCH} {other.url}",
            allow_hosts=(f"127.0.0.1:{plain.port}", f"127.0.0.1:{secure.port}"),
        )
    lines = outcome.log.decode().splitlines()
    assert lines[:3] == [f"hello from port {plain.port}", f"hello from port {secure.port}", "HTTP Error 403: Forbidden"]
    assert "Connection refused" in lines[3]
    assert outcome.refused_hosts == [f"127.0.0.1:{other.port}"]


def test_plain_http_to_the_model_goes_through_the_hosts_proxy():
    with ModelServer([Shell("true")]) as model, office_proxy({model.port}) as (port, heads):
        environ = {"http_proxy": f"127.0.0.1:{port}", "DCE_API_KEY": KEY}
        outcome = work("codex", f"http://allowed.test:{model.port}/v1", environ=environ)
    assert (outcome.termination, outcome.fault) == ("finished", None)
    assert [head.split()[1] for head in heads] == [f"http://allowed.test:{model.port}/v1/responses"] * 2


def test_a_refusal_by_the_hosts_proxy_is_named():
    with office_proxy(set()) as (port, _):
        environ = {"HTTPS_PROXY": f"http://127.0.0.1:{port}", "DCE_API_KEY": KEY, "DCE_REQUEST_RETRIES": "0"}
        outcome = work("claude-code", "https://allowed.test/v1", environ=environ)
    assert "HTTPS_PROXY answered 403" in outcome.fault.reason
