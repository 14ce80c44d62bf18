# Every image of the docker runtime is a chain of builds of this file, each of which lays one folder on the last:
# the base Python, then an engine or an agent's program. `root/` holds that folder as /opt/dce/<name>, installed from
# pytest_dataclaw/sandbox/pins/, so a build needs no network. `dce engines install --runtime docker` builds them ahead.
ARG BASE_IMAGE=debian:12-slim
FROM ${BASE_IMAGE}
COPY root/ /
