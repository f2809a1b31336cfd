"""Parsing a provider's JSON or XML, with errors that name the place."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar

import msgspec
from lxml import etree

from pm_pipeline.feeds.source import SourceFile

T = TypeVar("T")


def read_json(file: SourceFile, shape: type[T]) -> T:
    """Decode only the fields that `shape` declares, which is also the allow-list of what we use."""
    content = file.read()
    try:
        return msgspec.json.decode(content.decode(json.detect_encoding(content)), type=shape, strict=False)
    except UnicodeDecodeError as error:
        raise file.error(f"is not in UTF-8, as JSON must be: see byte {error.start:,}") from None
    except msgspec.ValidationError as error:
        raise file.error(f"does not have the provider's layout: {error}") from None
    except msgspec.DecodeError as error:
        raise file.error(f"is not valid JSON, and may be cut short: {error}") from None
    except RecursionError:
        raise file.error("is nested too deeply") from None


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


def child(element: Any, path: str) -> Any:
    found = element.find(path)
    if found is None:
        raise KeyError(path)
    return found


class XmlQualifiers(Mapping[int, str | None]):
    """An event's child elements by number, read only if asked for: most events' never are."""

    def __init__(self, event: Any, id_attribute: str) -> None:
        self.event, self.id_attribute = event, id_attribute

    @cached_property
    def _values(self) -> dict[int, str | None]:
        return {int(each.attrib[self.id_attribute]): each.get("value") for each in self.event.iterchildren("*")}

    def __getitem__(self, key: int) -> str | None:
        return self._values[key]

    def __contains__(self, key: object) -> bool:
        return key in self._values

    def __iter__(self) -> Iterator[int]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)
