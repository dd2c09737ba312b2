"""Reads a request's JSON."""

from typing import Annotated, TypeVar

from flask import abort, request
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from carromcam.scoring.errors import quoted
from carromcam.scoring.log.match import checked_key


class Body(BaseModel):
    """A request's JSON body. Unknown fields and values of the wrong type are refused."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class ChangeBody(Body):
    """A request for a change.

    `key` makes a repeat harmless. With `after`, the change is made only if that is still the table's version.
    """

    key: Annotated[str, AfterValidator(checked_key)] | None = None
    after: str | None = None


class Switch(Body):
    """A request to turn something on or off."""

    on: bool


Model = TypeVar("Model", bound=Body)


def read(model: type[Model]) -> Model:
    try:
        return model.model_validate_json(request.get_data() or b"{}")
    except ValidationError as error:
        first = error.errors()[0]
        where = f" at {quoted(first['loc'][0])}" if first["loc"] else ""
        abort(400, f"The request is not understood{where}. {first['msg']}.")


def needed(value: str | None, field: str) -> str:
    if value is None:
        abort(400, f"This change needs '{field}'.")
    return value
