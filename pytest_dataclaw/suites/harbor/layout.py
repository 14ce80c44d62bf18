"""The names that an exported task, its containers and the reader of a job agree on."""

ORGANIZATION = "dataclaw"
"""An exported task is named `dataclaw/<id>`."""
SERVICE = "dataclaw"
"""The Compose service that holds the engines, the answers and the grader. The agent works in `main`."""

# Both containers have these two.
WORKSPACE = "/sandbox/workspace"
SOCKET = "/run/claw/socket"

# Only the service has these.
HOME = "/dataclaw"
ORDER = f"{HOME}/order.json"
OPENED = f"{HOME}/opened"
FINISH = f"{HOME}/finish"
RESULT = f"{HOME}/result"

COLLECTED = "artifacts/dataclaw"
"""Where Harbor puts `RESULT`, in the folder of its trial."""
RECORD = "trial"
REWARD = "reward.json"
