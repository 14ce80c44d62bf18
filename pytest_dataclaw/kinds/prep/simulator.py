"""Choose who plays the user: the model that the settings name, or else the case's written answers."""

from collections.abc import Sequence

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds.prep.conversation import Conversation, Round, User
from pytest_dataclaw.kinds.prep.model_user import PREFIX, ModelUser, find_model
from pytest_dataclaw.kinds.prep.offline_user import OfflineUser
from pytest_dataclaw.kinds.prep.task import PrepTask
from pytest_dataclaw.settings import Settings


def open_conversation(task: PrepTask, settings: Settings, rounds: Sequence[Round] = ()) -> Conversation:
    ambiguities = task.ambiguities()
    if model := find_model(settings):
        user: User = ModelUser(task, model, settings)
    elif all(each.answer and each.keywords for each in ambiguities):
        user = OfflineUser(task.request(), ambiguities)
    else:
        raise SetupError(
            f"{task.id} has no written answers, so {task.mode} mode needs a model to play the user:"
            f" set {PREFIX}MODEL, {PREFIX}BASE_URL and {PREFIX}API_KEY, in the environment or in .env"
        )
    return Conversation(task.id, user, len(ambiguities), rounds)
