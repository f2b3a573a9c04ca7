"""Reading users' text and YAML files, with errors that name the file and the cause."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from maze_plate_ros.errors import InputError, unknown_name
from maze_plate_ros.paths import CONFIG, user_config

MAX_FILE_BYTES = 16 * 2**20
MAX_YAML_DEPTH = 8
MAX_YAML_VALUES = 1_000_000
MAX_DIGITS = 200


class Settings(BaseModel):
    """A section of a YAML file. Unknown keys and non-finite numbers are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class Document(Settings):
    """A whole YAML file. Every kind is at format 1."""

    format: int = Field(1, ge=1, le=1)


Model = TypeVar("Model", bound=Settings)


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None
    except ValueError:
        raise InputError(f"{str(path)!r} is no name for a file.") from None
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{path}: the file is too large; the limit is {MAX_FILE_BYTES >> 20} MiB.")
    if not text.strip():
        raise InputError(f"{path}: the file is empty.")
    return text


def find_named(kind: str, folder: str, name_or_path: str | Path) -> Path:
    """A bare name stands for `<folder>/<name>.yaml`, among the shipped files or the user's own."""
    path = Path(name_or_path).expanduser()
    if path.suffix or len(path.parts) > 1:
        return path
    named = {file.stem: file for root in (user_config(), CONFIG) for file in (root / folder).glob("*.yaml")}
    if path.name not in named:
        raise unknown_name(kind, path.name, named)
    return named[path.name]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that becomes `path` once it is whole, so a crash never leaves half a file."""
    scratch = path.with_name(f".{path.stem}.partial{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        scratch.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None
    finally:
        if scratch.exists():
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, "utf-8")


def dump_yaml(content: dict[str, Any]) -> str:
    return yaml.dump(content, Dumper=yaml.CSafeDumper, sort_keys=False, default_flow_style=None)


def parse_yaml(text: str, model: type[Model], source: str) -> Model:
    """Validate `text` as `model`. `source` names the text in errors."""
    text = _as_typed(text)
    try:
        _check_size(text, source)
        content = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        tabbed = re.match(r" *\t", "".join(text.split("\n")[line - 1 : line]))
        problem = "it is indented with a tab, and other lines with spaces" if tabbed else error.problem
        raise InputError(f"{source}, line {line}: not valid YAML: {problem}.") from None
    except InputError:
        raise
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{source}: not valid YAML: {str(error).splitlines()[0]}.") from None
    except (TypeError, LookupError, AttributeError):
        raise InputError(f"{source}: not valid YAML: a value does not fit the !! tag before it.") from None
    if not isinstance(content, dict):
        raise InputError(f"{source}: expected lines of the form 'name: value'.")
    return validate(content, model, source)


def validate(content: dict[str, Any], model: type[Model], source: str) -> Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise InputError(f"{source}: {_explain(error, model)}") from None


def _as_typed(text: str) -> str:
    """Undo what copying from a page does: no-break spaces, and the fence round a block. Tabs may indent throughout."""
    text = re.sub(r"(?m)^```.*", "", text.replace("\N{NO-BREAK SPACE}", " "))
    if re.search(r"(?m)^\t* +[^\s#]", text):
        return text
    return re.sub(r"(?m)^\t+", lambda tabs: "    " * len(tabs[0]), text)


class _Loader(yaml.CSafeLoader):
    """Ignores the letter case of keys, and refuses a repeated key instead of dropping its first value."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                raise yaml.MarkedYAMLError(problem="a name must be a word", problem_mark=key_node.start_mark)
            key = key_node.value.strip().lower()
            if key in mapping:
                raise yaml.MarkedYAMLError(problem=f"'{key}' is given twice", problem_mark=key_node.start_mark)
            mapping[key] = self.construct_object(value_node, deep=True)
        return mapping

    def construct_short_int(self, node: yaml.ScalarNode) -> int:
        """Python refuses to print a huge one, even in an error."""
        if len(node.value) > MAX_DIGITS:
            raise yaml.MarkedYAMLError(problem="the number is too long", problem_mark=node.start_mark)
        return int(self.construct_yaml_int(node))


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_short_int)


def _check_size(text: str, source: str) -> None:
    """Walk the events first: the loader recurses, and deep nesting would overflow the C stack."""
    depth = 0
    for count, event in enumerate(yaml.parse(text, yaml.CSafeLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_YAML_DEPTH:
            raise InputError(f"{source}: nested more than {MAX_YAML_DEPTH} levels deep.")
        if count > MAX_YAML_VALUES:
            raise InputError(f"{source}: too large; the limit is {MAX_YAML_VALUES:,} values.")


def _explain(error: ValidationError, model: type[Settings]) -> str:
    """One sentence on the first fault. A misspelt key comes first, as it also causes a missing one."""
    faults = error.errors(include_url=False)
    fault = min(faults, key=lambda f: (f["loc"] != ("format",), f["type"] != "extra_forbidden"))
    location = fault["loc"]
    if location == ("format",):
        return f"format {fault['input']!r} is not one that this version reads. Upgrade maze_plate_ros."
    if fault["type"] == "extra_forbidden":
        for part in (part for part in location[:-1] if isinstance(part, str)):
            annotation: Any = model.model_fields[part].annotation
            model = (get_args(annotation) or [annotation])[0]
        return str(unknown_name("setting", str(location[-1]), model.model_fields))
    where = ", ".join(f"entry {part + 1}" if isinstance(part, int) else part for part in location)
    if fault["type"] == "missing":
        return f"{where} is missing."
    value = fault["input"]
    shown = f" (got {value!r:.40})" if isinstance(value, str | int | float) else ""
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] in ("tuple_type", "list_type"):
        message = "expected values in square brackets, as in [0.1, 0.2]"
    elif fault["type"] == "too_long" and fault["ctx"]["field_type"] == "Tuple":
        message = f"expected {fault['ctx']['max_length']} values, with a point and not a comma for decimals"
    return f"{where}{': ' if where else ''}{message}{shown}."
