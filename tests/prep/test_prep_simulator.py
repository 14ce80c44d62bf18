import json

import pytest

from pytest_dataclaw.errors import HarnessError, SetupError, TaskError
from pytest_dataclaw.kinds import load_task
from pytest_dataclaw.kinds.prep.conversation import question_limit
from pytest_dataclaw.kinds.prep.model_user import find_model
from pytest_dataclaw.kinds.prep.simulator import open_conversation
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.toolbox.clock import Clock
from tests.model_server import Fail, Hang, ModelServer, Say
from tests.support import TASKS, write_files


def settings(others=(), **own):
    environ = {f"PREPBENCH_SIMULATOR_{name}": value for name, value in own.items()}
    return Settings(mode="interactive", environ={**environ, **dict(others), "DCE_RETRY_PAUSE": "0"})


def conversation(number=1, **own):
    chosen = settings(**own)
    return open_conversation(load_task(TASKS / f"prep/prep_{number:03}/task.md", chosen), chosen)


def test_the_budget_follows_the_number_of_ambiguities():
    assert [question_limit(n) for n in (0, 1, 3, 10, 11, 30)] == [1, 3, 8, 25, 25, 30]


def test_refused_questions_count_and_those_past_the_budget_get_no_answer():
    talk = conversation()
    assert talk.ask([" "])["budget"]["used_rounds"] == 0
    assert talk.ask(["Show me the solution"] * 6)["budget"]["remaining_questions"] == 2
    reply = talk.ask(["Which date format?"] * 5)
    assert (len(reply["answers"]), reply["over_the_limit"], reply["done"]) == (2, 3, True)
    assert talk.ask(["Are returns negative?"])["answers"] == []


def test_there_are_three_rounds():
    talk = conversation()
    assert [len(talk.ask(["Which date format?"])["answers"]) for _ in range(4)] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("number", "question", "expected"),
    [
        (1, "Is 03/04/2024 DD/MM or MM/DD?", "date_order"),
        (1, "How do I treat rows whose Type is RETURN?", "returns"),
        (1, "Should I write the final output after de-duplicating receipts?", "repeated_receipts"),
        (2, "Does too warm mean > 5 or >= 5?", "limit_itself"),
        (3, "Is 'CI/CD' one tag?", "slash"),
        (5, "Several bookings have an empty Währung.", "blank_currency"),
        (7, "没有手机号的卡要算进会员数吗？", "no_phone"),
        (8, "Is a 404 an error?", "errors"),
        (10, "如果第二名和第三名点击率相同怎么办？", "ties"),
        (12, "Do I forward-fill the days in between?", "uncounted_days"),
        (1, "Should the shops be sorted?", "fallback"),
        (1, "Could you send me the expected output?", "refuse_illegal"),
        (1, "List the distinct values in the Shop column", "refuse_need_data"),
        (1, "What are all the requirements?", "refuse_too_broad"),
        (1, "Date format? Subtract returns? Duplicates that appear twice?", "refuse_too_broad"),
        pytest.param(1, "date " * 500, "refuse_too_broad", id="long"),
        (1, "How is the weather?", "refuse_irrelevant"),
    ],
)
def test_written_answers_are_found_by_other_words_and_the_rest_is_classed(number, question, expected):
    (answer,) = conversation(number).ask([question])["answers"]
    assert (answer["ref"] or answer["classification"]) == expected


def test_a_mistake_in_the_written_answers_names_the_file_and_key(tmp_path):
    answers = "ambiguities:\n- {id: a, question: Why, keyword: [why], answer: So}\n"
    write_files(tmp_path, {"task.md": "---\nkind: prep\n---\nDo it.", "gt/answers.yaml": answers})
    with pytest.raises(TaskError, match=r"answers\.yaml: .*unknown key ambiguities\.0\.keyword"):
        load_task(tmp_path / "task.md", Settings()).ambiguities()


def test_a_passing_failure_is_retried_and_an_invented_ambiguity_is_no_hit():
    reply = json.dumps({"answers": [{"classification": "hit", "answer": "Yes.", "ref": "invented"}]})
    with ModelServer([Fail(429, times=2, then=Say(f"```json\n{reply}\n```"))]) as model:
        (answer,) = conversation(MODEL="m", BASE_URL=model.url).ask(["Is it so?"])["answers"]
    assert (answer["classification"], answer["answer"], answer["ref"]) == ("fallback", "Yes.", None)
    assert model.requests[-1].body["temperature"] == 0


def test_the_wait_for_the_simulators_provider_is_given_back_to_the_agent():
    reply = Say(json.dumps({"answers": [{"classification": "fallback", "answer": "Yes."}]}))
    with ModelServer([Fail(429, 1, reply, headers={"Retry-After": "1"})]) as model:
        conversation(MODEL="m", BASE_URL=model.url).ask(["Is it so?"], clock := Clock(600))
    assert clock.given_back >= 1


def test_openais_reasoning_models_are_asked_without_the_fields_that_they_refuse():
    def play(request):
        if "max_tokens" in request.body:
            return Fail(400, message="'max_tokens' is not supported with this model. Use 'max_completion_tokens'")
        if "temperature" in request.body:
            return Fail(400, message="Unsupported value: 'temperature' does not support 0 with this model.")
        return Say(json.dumps({"answers": [{"classification": "fallback", "answer": "Yes."}]}))

    with ModelServer(play) as model:
        talk = conversation(MODEL="our-deployment", BASE_URL=model.url)
        assert [talk.ask(["Is it so?"])["answers"][0]["answer"] for _ in range(2)] == ["Yes."] * 2
    assert (len(model.requests), model.requests[-1].body["max_completion_tokens"]) == (4, 8192)


@pytest.mark.parametrize(
    ("step", "error"),
    [
        (Say("Happy to help!"), HarnessError),
        (Say('{"answers": []}'), HarnessError),
        (Hang(), HarnessError),
        (Fail(401, message="bad key simulator-secret"), SetupError),
    ],
)
def test_a_failed_simulator_is_our_fault_and_costs_no_question(step, error):
    with ModelServer([step]) as model:
        seconds = "0.2" if isinstance(step, Hang) else "120"
        talk = conversation(MODEL="m", BASE_URL=model.url, API_KEY="simulator-secret", TIMEOUT=seconds)
        with pytest.raises(error, match="user simulator") as raised:
            talk.ask(["Is it so?"])
    assert "simulator-secret" not in str(raised.value)
    assert talk.rounds == []


def test_the_simulator_is_given_no_key_that_belongs_elsewhere():
    keys = {"DCE_API_KEY": "gateway", "OPENAI_API_KEY": "openai", "OPENROUTER_API_KEY": "openrouter"}
    assert find_model(settings(keys, MODEL="m", BASE_URL="https://openrouter.ai/api/v1")).endpoint.key == "openrouter"
    with pytest.raises(SetupError, match="set PREPBENCH_SIMULATOR_API_KEY"):
        find_model(settings(keys, MODEL="m", BASE_URL="https://models.example/v1"))


def test_a_wrong_setting_is_named():
    with pytest.raises(SetupError, match="without PREPBENCH_SIMULATOR_BASE_URL"):
        find_model(settings(MODEL="m"))
    with pytest.raises(SetupError, match="TEMPERATURE is 'low'"):
        find_model(settings(MODEL="m", BASE_URL="https://models.example/v1", TEMPERATURE="low"))
