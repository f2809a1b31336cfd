"""Parsing a provider's JSON or XML, with errors that name the place."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import msgspec
from lxml import etree

from pm_pipeline.errors import BadValueError
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular.sheet import MOST_LISTED, is_widespread

T = TypeVar("T")

Whole = Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)]
Goals = Annotated[int, msgspec.Meta(ge=0, le=999)]


def read_json(file: SourceFile, shape: type[T]) -> T:
    """Decode only the fields that `shape` declares, which is also the allow-list of what we use."""
    content = file.read()
    try:
        return decode_json(file, content.decode(json.detect_encoding(content)), shape)
    except UnicodeDecodeError as error:
        raise file.error(f"is not in UTF-8, as JSON must be: see byte {error.start:,}") from None


def decode_json(file: SourceFile, text: str | msgspec.Raw, shape: type[T]) -> T:
    try:
        try:
            return msgspec.json.decode(text, type=shape, strict=False)
        except msgspec.ValidationError as error:
            msgspec.json.decode(text, type=msgspec.Raw)  # the value may be only the first sign of a broken file
            raise file.bad_value(f"does not have the provider's layout: {error}") from None
    except msgspec.DecodeError as error:
        raise file.error(f"is not valid JSON, and may be cut short: {error}") from None
    except RecursionError:
        raise file.error("is nested too deeply") from None


class Records(NamedTuple, Generic[T]):
    sound: list[T]
    unsound: list[tuple[msgspec.Raw, BadValueError]]

    @property
    def notes(self) -> list[str]:
        return [f"{error}; it is left out" for _, error in self.unsound[:MOST_LISTED]]


def read_records(file: SourceFile, shape: type[T]) -> Records[T]:
    """A JSON list, in which a bad value costs only its own record."""
    try:
        return Records(read_json(file, list[shape]), [])  # type: ignore[valid-type]
    except BadValueError:
        return decode_records(file, read_json(file, list[msgspec.Raw]), shape)


def decode_records(file: SourceFile, texts: list[msgspec.Raw], shape: type[T]) -> Records[T]:
    records: Records[T] = Records([], [])
    for number, text in enumerate(texts, 1):
        try:
            records.sound.append(decode_json(file, text, shape))
        except BadValueError as error:
            records.unsound.append((text, file.bad_value(f"record {number:,} {error.cause}")))
            if len(records.unsound) == len(texts) or is_widespread(len(records.unsound), len(texts)):
                raise records.unsound[0][1] from None
    return records


def convert(file: SourceFile, element: Any, shape: type[T], **children: Any) -> T:
    """An XML element's attributes, as `shape` declares them."""
    try:
        return msgspec.convert(dict(element.items(), **children), shape, strict=False)
    except msgspec.ValidationError as error:
        raise file.bad_value(f"line {element.sourceline} does not have the provider's layout: {error}") from None


def parsed(file: SourceFile, parse: Callable[[str], T], text: str) -> T:
    try:
        return parse(text)
    except ValueError as error:
        raise file.bad_value(f"{text[:60]!r} {error}") from None


def read_xml(file: SourceFile) -> Any:
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        remove_blank_text=True,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(file.read(), parser)
    except etree.XMLSyntaxError as error:
        raise file.error(f"is not valid XML, and may be cut short: {error.msg}") from None
    # libxml2 expands entities in attributes whatever it is told, and no provider declares any.
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise file.error("declares XML entities, which are never expanded")
    return root


def child(file: SourceFile, element: Any, path: str) -> Any:
    found = element.find(path)
    if found is None:
        raise file.error(f"has no {path.replace('{*}', '').removeprefix('.//')} element")
    return found


class XmlQualifiers(Mapping[int, str | None]):
    """An event's child elements by number, read only if asked for: most events' never are."""

    def __init__(self, file: SourceFile, event: Any, id_attribute: str) -> None:
        self.file, self.event, self.id_attribute = file, event, id_attribute

    @cached_property
    def _values(self) -> dict[int, str | None]:
        try:
            return {int(each.get(self.id_attribute, "")): each.get("value") for each in self.event.iterchildren("*")}
        except ValueError:
            raise self.file.bad_value(f"line {self.event.sourceline}: a {self.id_attribute} is not a number") from None

    def __getitem__(self, key: int) -> str | None:
        return self._values[key]

    def __contains__(self, key: object) -> bool:
        return key in self._values

    def __iter__(self) -> Iterator[int]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)
