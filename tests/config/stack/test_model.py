import os

import pytest

from config.home import Home
from config.stack import environment
from config.stack.errors import StackError
from config.stack.model.download import choose_files
from config.stack.model.endpoint import OPENAI_ADDRESS, configured_endpoint, named_local_model
from config.stack.model.importer import BARE_TEMPLATE, CHATML, CHATML_STOPS, EMPTY_THOUGHT, chat_format
from config.stack.model.weights import DEFAULT, STARTER, Weights, ollama_folder


def description(template, *tokens):
    return {"template": template, "modelfile": "FROM x", "model_info": {"tokenizer.ggml.tokens": tokens}}


def test_key_alone_configures_no_endpoint():
    os.environ["OPENAI_API_KEY"] = "meant-for-another-tool"

    assert configured_endpoint() is None


def test_key_and_model_mean_openai_itself():
    os.environ.update(OPENAI_API_KEY="key", LABMAP_MODEL="model")

    assert configured_endpoint()["OPENAI_BASE_URL"] == OPENAI_ADDRESS


def test_endpoint_must_be_a_web_address():
    os.environ.update(OPENAI_BASE_URL="localhost:11434", LABMAP_MODEL="model")

    with pytest.raises(StackError, match="OPENAI_BASE_URL must be"):
        configured_endpoint()


def test_local_model_gets_none_of_the_users_openai_settings():
    os.environ.update(OPENAI_API_KEY="secret", OPENAI_ORG_ID="private")

    environment.adopt({"LABMAP_MODEL_IS_LOCAL": "1", "OPENAI_API_KEY": "ollama"})

    assert environment.current_settings() == {"LABMAP_MODEL_IS_LOCAL": "1", "OPENAI_API_KEY": "ollama"}


def test_missing_model_folder_is_not_looked_for_on_the_hub():
    os.environ["LABMAP_LOCAL_MODEL"] = "./no-such-folder"

    with pytest.raises(StackError, match="does not exist"):
        named_local_model()


@pytest.mark.parametrize(
    ("weights", "name"),
    [(STARTER, "smollm2-135m-instruct"), (DEFAULT, "qwen3-4b"), (Weights("/models/My Model.gguf"), "my-model")],
)
def test_name_in_ollama(weights, name):
    assert weights.name == name


def test_changed_files_are_imported_again(tmp_path):
    home = Home(tmp_path)
    file = tmp_path / "model.gguf"
    file.touch()
    weights = Weights(str(file))
    ollama_folder(home).mkdir(parents=True)
    weights.record_import(home, context=4096)
    assert weights.imported_context(home) == 4096

    os.utime(file, (0, 0))

    assert weights.imported_context(home) is None


@pytest.mark.parametrize(
    ("offered", "chosen"),
    [
        ("m-F16.gguf m-Q8_0.gguf m-Q4_K_M.gguf", "m-Q4_K_M.gguf"),
        ("README.md config.json model.safetensors onnx/config.json", "config.json model.safetensors"),
    ],
)
def test_only_the_needed_files_are_fetched(offered, chosen):
    assert choose_files(DEFAULT, offered.split()) == chosen.split()


def test_source_without_weights_is_refused():
    with pytest.raises(StackError, match="no GGUF or safetensors"):
        choose_files(DEFAULT, ["config.json", "pytorch_model.bin"])


def test_template_that_ollama_found_is_kept():
    assert chat_format(STARTER, description(CHATML, *CHATML_STOPS)) == {}


def test_thinking_model_without_a_template_gets_one_that_skips_the_thought():
    assert chat_format(DEFAULT, description(BARE_TEMPLATE, *CHATML_STOPS, "<think>")) == {
        "template": CHATML + EMPTY_THOUGHT,
        "parameters": {"stop": CHATML_STOPS},
    }


def test_model_that_cannot_chat_is_refused():
    with pytest.raises(StackError, match="no chat template"):
        chat_format(Weights("someone/base-model"), description(BARE_TEMPLATE, "<s>"))
